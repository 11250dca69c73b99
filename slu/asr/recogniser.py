"""The interface that every kind of recogniser has."""

import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from slu.asr.audio import Audio
from slu.asr.search import Limit, Scorer
from slu.asr.settings import HUB_CONFIG, LAYOUT, FeatureSettings
from slu.runtime.session import on_host


class Encoded(NamedTuple):
    """The encoder's states. The first `frames` are of the recording, and the rest are padding."""

    states: Any
    frames: int
    ctc: np.ndarray | None = None


def pooled(pieces: Sequence[Encoded]) -> np.ndarray:
    """Return Li 2019's "ASR features": the last state, and the maximum and mean states."""
    states = np.concatenate([on_host(each.states[: each.frames]) for each in pieces])
    return np.concatenate([states[-1], states.max(axis=0), states.mean(axis=0)])


class Recogniser(Protocol):
    """A recogniser. `spellings` holds each unit's text, and `width` is the size of a state.

    One that has no decoder beside CTC gives its `blank`, and has `end` as its last unit.
    """

    spellings: list[bytes]
    end: int
    blank: int | None
    width: int
    features: FeatureSettings | None

    def prepare(self, audio: Audio) -> np.ndarray:
        """Return the input of `encode`: the filterbanks of `features`, or else samples."""

    def encode(self, inputs: np.ndarray) -> Encoded: ...

    def scorers(self, encoded: Encoded, ctc_weight: float) -> dict[str, tuple[float, Scorer]]:
        """Return the model's scorers with their weights, or none if it detects no speech."""

    def limit(self, encoded: Encoded) -> Limit: ...


def is_espnet(model: Path) -> bool:
    has_config = (model / HUB_CONFIG).exists() or (model / LAYOUT).exists()
    return model.is_file() or (model.is_dir() and not has_config)


def load_recogniser(
    model: str | Path, language: str, features: FeatureSettings, device: str = "cpu"
) -> Recogniser:
    """Load an ESPnet model's folder or weights file, or a Hugging Face folder or name.

    An export is run where there is one, except that a GPU takes the float weights if they are kept.
    """
    path = Path(model)
    is_exported = (path / LAYOUT).exists() and (device == "cpu" or not (path / HUB_CONFIG).exists())
    name = "espnet" if is_espnet(path) else "pretrained" if is_exported else "hub"
    module = importlib.import_module(f"slu.asr.{name}")
    recogniser: Recogniser = module.load(path, language, features, device)
    return recogniser
