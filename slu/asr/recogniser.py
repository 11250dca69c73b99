"""The interface that every kind of recogniser has."""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from slu.asr.audio import Audio
from slu.asr.search import Scorer
from slu.asr.settings import FeatureSettings

if TYPE_CHECKING:
    from torch import Tensor


class Encoded(NamedTuple):
    """The encoder's states. The first `frames` are of the recording, and the rest are padding."""

    states: "Tensor"
    frames: int
    ctc: np.ndarray | None = None

    def pooled(self) -> np.ndarray:
        """Return Li 2019's "ASR features": the last state, and the maximum and mean states."""
        states = np.asarray(self.states[: self.frames].float().cpu())
        return np.concatenate([states[-1], states.max(axis=0), states.mean(axis=0)])


class Recogniser(Protocol):
    """A recogniser. `spellings` holds each unit's text, and `width` is the size of a state."""

    spellings: list[bytes]
    end: int
    width: int
    features: FeatureSettings | None

    def prepare(self, audio: Audio) -> np.ndarray:
        """Return the input of `encode`: the filterbanks of `features`, or else samples."""

    def encode(self, inputs: np.ndarray) -> Encoded: ...

    def scorers(self, encoded: Encoded, ctc_weight: float) -> dict[str, tuple[float, Scorer]]:
        """Return the model's scorers with their weights, or none if it detects no speech."""

    def limit(self, encoded: Encoded) -> int:
        """Return the most units that a hypothesis can have."""

    def pack(self, directory: Path) -> None:
        """Write a directory that `load_recogniser` reads, with no pickle in it."""


def load_recogniser(
    model: str | Path, language: str, features: FeatureSettings, device: str = "cpu"
) -> Recogniser:
    """Load an ESPnet model's folder or weights file, or a Hugging Face folder or name."""
    path = Path(model)
    is_espnet = path.is_file() or (path.is_dir() and not (path / "config.json").exists())
    module = importlib.import_module(f"slu.asr.{'espnet' if is_espnet else 'hub'}")
    recogniser: Recogniser = module.load(model, language, features, device)
    return recogniser
