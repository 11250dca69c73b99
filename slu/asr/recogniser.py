"""What every kind of recogniser offers."""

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
    """The encoder's states, of which the first `frames` are of the recording and no padding."""

    states: "Tensor"
    frames: int
    ctc: np.ndarray | None = None

    def pooled(self) -> np.ndarray:
        """Li 2019's "ASR features": the last state, then the maximum and the mean over time."""
        states = np.asarray(self.states[: self.frames].float().cpu())
        return np.concatenate([states[-1], states.max(axis=0), states.mean(axis=0)])


class Recogniser(Protocol):
    """`spellings` are what its units add to a text, and `width` is the size of a state."""

    spellings: list[bytes]
    end: int
    width: int
    features: FeatureSettings | None

    def prepare(self, audio: Audio) -> np.ndarray:
        """What `encode` reads: the filterbanks that `features` describes, or else samples."""

    def encode(self, inputs: np.ndarray) -> Encoded: ...

    def scorers(self, encoded: Encoded, ctc_weight: float) -> dict[str, tuple[float, Scorer]]:
        """Its own scorers with their weights, and none if it hears no speech."""

    def limit(self, encoded: Encoded) -> int:
        """The most units that a hypothesis can have."""

    def pack(self, directory: Path) -> None:
        """Write a directory that `load_recogniser` reads, with no pickle in it."""


def load_recogniser(
    model: str | Path, language: str, features: FeatureSettings, device: str = "cpu"
) -> Recogniser:
    """An ESPnet model's folder or weights file, or a Hugging Face model's folder or name."""
    path = Path(model)
    is_espnet = path.is_file() or (path.is_dir() and not (path / "config.json").exists())
    module = importlib.import_module(f"slu.asr.{'espnet' if is_espnet else 'hub'}")
    recogniser: Recogniser = module.load(model, language, features, device)
    return recogniser
