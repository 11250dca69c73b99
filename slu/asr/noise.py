"""Noise, mixed into speech."""

import numpy as np

_FRAME = 2048


def _loudest(samples: np.ndarray) -> float:
    frames = np.pad(samples, (0, -len(samples) % _FRAME)).reshape(-1, _FRAME)
    return float(np.square(frames, dtype=np.float64).sum(axis=1).max(initial=1e-12))


def mix(speech: np.ndarray, noise: np.ndarray, snr: float, rng: np.random.Generator) -> np.ndarray:
    """Add a random stretch of noise. `snr` compares the loudest frames of the two, in dB."""
    start = rng.integers(max(len(noise) - len(speech), 0) + 1)
    stretch = np.resize(noise[start:], len(speech))
    mixed = speech + stretch * np.sqrt(_loudest(speech) / _loudest(stretch) / 10 ** (snr / 10))
    return np.asarray(mixed / max(1.0, np.abs(mixed).max(initial=0)), np.float32)


def colour(samples: np.ndarray, decibels: np.ndarray) -> np.ndarray:
    """Filter by a smooth curve of gains, which are spread evenly over the root of frequency."""
    size = 1 << len(samples).bit_length()
    spectrum = np.fft.rfft(samples, size)
    places = np.sqrt(np.linspace(0, 1, len(spectrum)))
    gains = 10 ** (np.interp(places, np.linspace(0, 1, len(decibels)), decibels) / 20)
    return np.fft.irfft(spectrum * gains)[: len(samples)]
