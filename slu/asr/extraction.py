"""The inputs of pretrained recognisers, as the feature extractors of `transformers` make them."""

from typing import Literal

import msgspec
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


class Extractor(msgspec.Struct, omit_defaults=True):
    """`filters` has a row for each mel band. Whisper pads every recording to `samples`."""

    kind: Literal["samples", "normalised", "whisper", "parakeet"]
    filters: list[list[float]] = []
    window: int = 0
    hop: int = 0
    preemphasis: float = 0.0
    samples: int = 0


class Extraction:
    def __init__(self, extractor: Extractor) -> None:
        self._own, self._filters = extractor, np.array(extractor.filters, np.float32)

    def __call__(self, samples: np.ndarray) -> list[np.ndarray]:
        """Return the network's inputs, for a batch of one."""
        match self._own.kind:
            case "normalised":
                samples = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)
            case "whisper":
                samples = self._whisper(samples)
            case "parakeet":
                samples = self._parakeet(samples)
        return [np.ascontiguousarray(samples[None], np.float32)]

    def _bands(self, padded: np.ndarray, window: np.ndarray) -> np.ndarray:
        frames = sliding_window_view(padded, len(window))[:: self._own.hop][:-1]
        spectra = np.fft.rfft(frames * window.astype(np.float32))
        return np.asarray((spectra.real**2 + spectra.imag**2) @ self._filters.T)

    def _whisper(self, samples: np.ndarray) -> np.ndarray:
        size, whole = self._own.window, np.pad(samples, (0, self._own.samples - len(samples)))
        bands = self._bands(np.pad(whole, size // 2, "reflect"), np.hanning(size + 1)[:-1])
        logs = np.log10(np.maximum(bands, 1e-10))
        return np.asarray(np.maximum(logs, logs.max() - 8).T / 4 + 1)

    def _parakeet(self, samples: np.ndarray) -> np.ndarray:
        own, size = self._own, 2 * (self._filters.shape[1] - 1)
        lifted = np.append(samples[:1], samples[1:] - own.preemphasis * samples[:-1])
        window = np.pad(np.hanning(own.window), (size - own.window) // 2)
        logs = np.log(self._bands(np.pad(lifted, size // 2), window) + 2**-24)
        return np.asarray((logs - logs.mean(axis=0)) / (logs.std(axis=0, ddof=1) + 1e-5))
