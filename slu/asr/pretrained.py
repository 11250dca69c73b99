"""Pretrained CTC and Whisper recognisers, on graphs that ONNX Runtime or torch runs."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np

from slu.asr.audio import Audio
from slu.asr.ctc import CtcScorer
from slu.asr.extraction import Extraction, Extractor
from slu.asr.pauses import trimmed
from slu.asr.recogniser import Encoded
from slu.asr.search import Limit, Scorer
from slu.asr.settings import LAYOUT, FeatureSettings
from slu.files import read_json
from slu.runtime.session import Graph, Session, on_host
from slu.schema import convert

_SAMPLES_A_STATE = 320
_SHORT_SECONDS = 2
_NO_SPEECH = 0.8
# Faster than anyone speaks, which stops a decoder that repeats itself.
_CHARACTERS_A_STATE = 0.6


class Decoder(msgspec.Struct):
    """Whisper's decoder. Its cache has the shape (arrays, hypotheses, heads, steps, size)."""

    prompt: list[int]
    banned: list[int]
    no_speech: int
    most_units: int
    cache: tuple[int, int, int, int, int]


class Layout(msgspec.Struct):
    """What a search needs beside the graphs. A spelling has a Latin-1 character for each byte."""

    rate: int
    width: int
    spellings: list[str]
    end: int
    extractor: Extractor | None
    blank: int = 0
    decoder: Decoder | None = None

    @property
    def graphs(self) -> list[str]:
        return ["encoder", "memory", "step"] if self.decoder else ["encoder"]


class WhisperScorer:
    """A scorer that runs Whisper's decoder one step at a time, with cached attention.

    The beam shares one copy of the encoder's keys and values, where `generate` keeps one for each
    hypothesis and reorders them all at every step.
    """

    def __init__(self, graphs: Mapping[str, Graph], states: object, decoder: Decoder) -> None:
        self._step, self._memory = graphs["step"], graphs["memory"](states)
        self._banned = decoder.banned
        self._cache = list(np.zeros(decoder.cache, np.float32))
        for place, unit in enumerate(decoder.prompt):
            self.advance(np.zeros(1, np.int64), np.array([unit]))
            if not place:
                self.no_speech = float(np.exp(self._scores[0, decoder.no_speech]))

    def score(self) -> np.ndarray:
        scores = self._scores.copy()
        scores[:, self._banned] = -np.inf
        return scores

    def advance(self, parents: np.ndarray, units: np.ndarray) -> None:
        scores, *self._cache = self._step(parents, units, *self._cache, *self._memory)
        self._scores = on_host(scores)


class PretrainedRecogniser:
    features: FeatureSettings | None = None

    def __init__(
        self,
        layout: Layout,
        graphs: Mapping[str, Graph],
        extract: Callable[[np.ndarray], Sequence[np.ndarray]] | None = None,
    ) -> None:
        """`extract` stands in for the layout's extractor, where it has none."""
        self.layout, self.graphs = layout, graphs
        self.spellings = [each.encode("latin-1") for each in layout.spellings]
        self.end, self.width = layout.end, layout.width
        self.blank = None if layout.decoder else layout.blank
        extract = Extraction(layout.extractor) if layout.extractor else extract
        assert extract
        self.extract = extract

    def prepare(self, audio: Audio) -> np.ndarray:
        # Whisper's time does not depend on the length.
        is_worth_it = not self.layout.decoder and audio.seconds > _SHORT_SECONDS
        return (trimmed(audio) if is_worth_it else audio).speech(self.layout.rate)

    def encode(self, inputs: np.ndarray) -> Encoded:
        states, *ctc = self.graphs["encoder"](*self.extract(inputs))
        if not ctc:
            return Encoded(states, len(inputs) // _SAMPLES_A_STATE)
        return Encoded(states, len(states), np.pad(on_host(ctc[0]), [(0, 0), (0, 1)]))

    def scorers(self, encoded: Encoded, ctc_weight: float) -> dict[str, tuple[float, Scorer]]:
        if not self.layout.decoder:
            assert encoded.ctc is not None
            return {"ctc": (1.0, CtcScorer(encoded.ctc, self.layout.blank, self.end))}
        scorer = WhisperScorer(self.graphs, encoded.states, self.layout.decoder)
        return {} if scorer.no_speech > _NO_SPEECH else {"decoder": (1.0, scorer)}

    def limit(self, encoded: Encoded) -> Limit:
        if not self.layout.decoder:
            return Limit(encoded.frames)
        return Limit(self.layout.decoder.most_units, 20 + _CHARACTERS_A_STATE * encoded.frames)


def load(
    model: Path, language: str, features: FeatureSettings, device: str
) -> PretrainedRecogniser:
    layout = convert(read_json(model / LAYOUT), Layout, model / LAYOUT)
    graphs = {name: Session(model / f"{name}.onnx", device) for name in layout.graphs}
    return PretrainedRecogniser(layout, graphs)
