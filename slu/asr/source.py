"""A source of hypotheses: a recogniser, the language models fused with it, and their weights."""

import logging
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from slu.asr.audio import Audio, Recordings
from slu.asr.bias import Bias
from slu.asr.bias_counts import FILE as BIAS_FILE
from slu.asr.frames import FrameSearch
from slu.asr.gaps import gap_bytes
from slu.asr.pauses import cut_at_pauses
from slu.asr.recogniser import Encoded, load_recogniser, pooled
from slu.asr.search import Scored, Search
from slu.asr.settings import LONGEST_SECONDS, FeatureSettings, SourceSettings
from slu.domain.lists import Lists
from slu.domain.ontology import Ontology
from slu.domain.text import join, normalise
from slu.files import read_json, write_json
from slu.losses import attempt_each, report_loss
from slu.schema import convert
from slu.scoring.edits import count_edits
from slu.scoring.tuning import coordinate_ascent

type Weights = Mapping[str, float]

log = logging.getLogger(__name__)

FILE = "source.json"
_FRAMES_A_SECOND = 100
# A stronger bias must save this share of the errors, since it also bends speech outside the domain.
_CAUTION = 0.05


class Parts(NamedTuple):
    """The paths of a source's models. Only the recogniser is required."""

    model: Path
    lm: Path | None = None
    bias: Path | None = None

    @classmethod
    def inside(cls, directory: Path) -> "Parts":
        lm, bias = (
            path if path.exists() else None for path in (directory / "lm", directory / "bias")
        )
        return cls(directory / "model", lm, bias)


class Tuned(msgspec.Struct):
    settings: SourceSettings
    weights: dict[str, float]

    @classmethod
    def read(cls, directory: Path) -> "Tuned":
        return convert(read_json(directory / FILE), cls, directory / FILE)


def _joined(lists: Sequence[Sequence[Scored]], count: int) -> list[Scored]:
    """Return the best ways to put one hypothesis of each piece after another."""
    found, *rest = lists
    for more in rest:
        best: dict[str, Scored] = {}
        for a, b in sorted(product(found, more), key=lambda pair: -pair[0].score - pair[1].score):
            parts = {k: a.parts.get(k, 0) + b.parts.get(k, 0) for k in {**a.parts, **b.parts}}
            text = join(filter(None, [a.text, b.text]))
            best.setdefault(text, Scored(text, a.score + b.score, parts))
        found = list(best.values())[:count]
    return list(found)


class Source:
    def __init__(
        self,
        parts: Parts,
        tuned: Tuned,
        ontology: Ontology,
        device: str = "cpu",
        features: FeatureSettings | None = None,
    ) -> None:
        self._parts, self.settings, self.weights = parts, tuned.settings, tuned.weights
        self.recogniser = recogniser = load_recogniser(
            parts.model, ontology.language, features or FeatureSettings(), device
        )
        self._bias = Bias.load(parts.bias, ontology) if parts.bias else None
        self._tidy = lru_cache(1 << 14)(partial(normalise, language=ontology.language))
        self._search = Search(
            recogniser.spellings,
            recogniser.end,
            self.settings.beam,
            self.settings.nbest,
            self._tidy,
        )
        if self._bias and recogniser.blank is not None:
            self._frames = FrameSearch(
                recogniser.spellings[: recogniser.end], recogniser.blank, self.settings.beam
            )
        self._lm = None
        if parts.lm:
            from slu.asr.lm import NeuralLm  # Only this needs ESPnet.

            self._lm = NeuralLm(parts.lm, device)
            self._lm_numbers = self._lm.numbers(recogniser.spellings, recogniser.end)

    def pack(self, directory: Path) -> None:
        """Write the language models and the weights, beside a recogniser packed into `model/`."""
        if self._lm:
            self._lm.checkpoint.pack(directory / "lm")
        if self._parts.bias:
            (directory / "bias").mkdir(exist_ok=True)
            shutil.copyfile(self._parts.bias / BIAS_FILE, directory / "bias" / BIAS_FILE)
        tuned = Tuned(msgspec.structs.replace(self.settings, model="model"), self.weights)
        write_json(directory / FILE, msgspec.to_builtins(tuned))

    def encode(self, audio: Audio) -> list[Encoded]:
        """Encode a recording, a long one in pieces. Silence has none."""
        pieces = cut_at_pauses(audio) if audio.seconds > LONGEST_SECONDS else [audio]
        inputs = map(self.recogniser.prepare, pieces)
        return [self.recogniser.encode(each) for each in inputs if len(each)]

    def encode_set(
        self, data: Path, keys: Sequence[str], features: Path | None = None
    ) -> Iterator[tuple[str, list[Encoded]]]:
        """Yield each utterance's encoding, from dumped filterbanks if there are any.

        One that cannot be read or encoded is reported, and counts as silence.
        """
        archive: Mapping[str, np.ndarray] | None = None
        if features and self.recogniser.features:
            from slu.kaldi.archives import Archive  # A packed model reads none.

            archive = Archive(features / "feats.scp")
            lacking = sum(key not in archive for key in keys)
            report_loss(lacking, len(keys), f"have no features in {features}", "Make them again.")
        recordings = cache(lambda: Recordings(data))

        def encode(key: str) -> list[Encoded]:
            rows = None if archive is None else archive.get(key, np.zeros(0))
            if rows is None or len(rows) > _FRAMES_A_SECOND * LONGEST_SECONDS:
                return self.encode(recordings().read(key))
            return [self.recogniser.encode(rows)] if len(rows) else []

        every = recordings().keys if archive is None else archive
        found = attempt_each(encode, keys, every, f"of {data} could not be recognised")
        return ((key, pieces or []) for key, pieces in found)

    def pool(self, pieces: Sequence[Encoded]) -> np.ndarray:
        return pooled(pieces) if pieces else np.zeros(3 * self.recogniser.width, np.float32)

    def search(
        self, pieces: Sequence[Encoded], weights: Weights | None = None, lists: Lists = ()
    ) -> list[Scored]:
        """Return the n-best list, which for silence is one empty hypothesis.

        `lists` are a request's own, for the bias.
        """
        weights = weights or self.weights
        bias = self._bias.using(lists) if self._bias and weights["bias"] else None
        found = [each for piece in pieces if (each := self._hear(piece, weights, bias))]
        return _joined(found, self.settings.nbest) if found else [Scored("", 0.0, {})]

    def _by_units(self, search: Search, encoded: Encoded, weights: Weights) -> list[Scored]:
        if not (own := self.recogniser.scorers(encoded, weights["ctc"])):
            return []
        scorers = {name: scorer for name, (_, scorer) in own.items()}
        if self._lm and weights["lm"]:
            scorers["lm"] = self._lm.scorer(self._lm_numbers)
        weights = {**weights, **{name: weight for name, (weight, _) in own.items()}}
        return search.run(scorers, weights, self.recogniser.limit(encoded))

    def _by_frames(self, encoded: Encoded, weights: Weights, bias: Bias) -> list[Scored]:
        """Return the greedy hypothesis, and then the best under the bias, with no bias added."""
        ctc, found = encoded.ctc, dict[str, Scored]()
        assert ctc is not None
        biased = self._frames.run(ctc, bias.automaton(), weights["bias"], weights["length"])
        for written, score, length in chain([self._frames.greedy(ctc)], biased):
            own = Scored(self._tidy(written), score, {"ctc": score})
            found.setdefault(own.text, own.plus("length", length, weights["length"]))
            if len(found) > 2 * self.settings.nbest:
                break
        return list(found.values())

    def _hear(self, encoded: Encoded, weights: Weights, bias: Bias | None) -> list[Scored]:
        def biased(each: Scored) -> Scored:
            assert bias
            return each.plus("bias", bias(each.text, True), weights["bias"])

        if bias and self.recogniser.blank is not None and not weights["lm"]:
            plain, *found = map(biased, self._by_frames(encoded, weights, bias))
        else:
            found = self._by_units(self._search._replace(bias=bias), encoded, weights)
            if not (found and bias and weights.get("gap")):
                return found
            alone = self._by_units(self._search._replace(beam=1, nbest=1), encoded, weights)
            plain = biased(alone[0]) if alone else found[0]
        found += [plain] * all(each.text != plain.text for each in found)
        weight = weights["bias"] * weights.get("gap", 0)
        found = [each.plus("gap", -gap_bytes(plain.text, each.text), weight) for each in found]
        return sorted(found, key=lambda each: -each.score)[: self.settings.nbest]

    def tune(self, examples: Iterable[tuple[list[Encoded], str]]) -> None:
        """Choose, from the weights that the settings list, those with the fewest errors."""
        examples = list(examples)

        def accuracy(weights: Weights) -> float:
            rate = count_edits(
                (self._tidy(text), self.search(pieces, weights)[0].text)
                for pieces, text in examples
            ).rate
            log.info("%.2f%% character errors with %s", rate, weights)
            return -rate * (1 + _CAUTION * weights["bias"])

        self.weights = coordinate_ascent(accuracy, self.weights, self.settings.choices())
        log.info("chose %s", self.weights)
