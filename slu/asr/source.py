"""A source of hypotheses: a recogniser, the language models fused with it, and their weights."""

import logging
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch

from slu.asr.audio import Recordings
from slu.asr.bias import Bias
from slu.asr.bias_counts import FILE as BIAS_FILE
from slu.asr.recogniser import Encoded, load_recogniser
from slu.asr.search import Scored, Search
from slu.asr.settings import FeatureSettings, SourceSettings
from slu.asr.units import normalise
from slu.domain.ontology import Ontology
from slu.files import read_json, write_json
from slu.kaldi.archives import Archive
from slu.losses import attempt_each, report_loss
from slu.schema import convert
from slu.scoring.edits import count_edits
from slu.scoring.tuning import coordinate_ascent

type Weights = Mapping[str, float]

log = logging.getLogger(__name__)


FILE = "source.json"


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
        settings = self.settings
        bias = Bias.load(parts.bias, ontology) if parts.bias else None
        self._tidy = lru_cache(1 << 14)(partial(normalise, language=ontology.language))
        self._search = Search(
            recogniser.spellings, recogniser.end, settings.beam, settings.nbest, self._tidy, bias
        )
        self._lm = None
        if parts.lm:
            from slu.asr.lm import NeuralLm  # Only this needs ESPnet.

            self._lm = NeuralLm(parts.lm, device)
            self._lm_numbers = self._lm.numbers(recogniser.spellings, recogniser.end)

    def pack(self, directory: Path) -> None:
        """Write a directory that needs no other file but the ontology, and holds no pickle."""
        self.recogniser.pack(directory / "model")
        if self._lm:
            self._lm.checkpoint.pack(directory / "lm")
        if self._parts.bias:
            (directory / "bias").mkdir(exist_ok=True)
            shutil.copyfile(self._parts.bias / BIAS_FILE, directory / "bias" / BIAS_FILE)
        tuned = Tuned(msgspec.structs.replace(self.settings, model="model"), self.weights)
        write_json(directory / FILE, msgspec.to_builtins(tuned))

    @torch.inference_mode()
    def encode(self, inputs: np.ndarray) -> Encoded | None:
        """Encode what the recogniser's `prepare` returned. Return None for silence."""
        return self.recogniser.encode(inputs) if len(inputs) else None

    def encode_set(
        self, data: Path, keys: Sequence[str], features: Path | None = None
    ) -> Iterator[tuple[str, Encoded | None]]:
        """Yield each utterance's encoding, from dumped filterbanks if there are any.

        One that cannot be read or encoded is reported, and counts as silence.
        """
        if features and self.recogniser.features:
            archive = Archive(features / "feats.scp")
            lacking = sum(key not in archive for key in keys)
            report_loss(lacking, len(keys), f"have no features in {features}", "Make them again.")
            return ((key, self.encode(archive[key]) if key in archive else None) for key in keys)
        recordings = Recordings(data)
        return attempt_each(
            lambda key: self.encode(self.recogniser.prepare(recordings.read(key))),
            keys,
            recordings.keys,
            f"of {data} could not be recognised",
        )

    def pool(self, encoded: Encoded | None) -> np.ndarray:
        return encoded.pooled() if encoded else np.zeros(3 * self.recogniser.width, np.float32)

    @torch.inference_mode()
    def search(self, encoded: Encoded | None, weights: Weights | None = None) -> list[Scored]:
        """Return the n-best list, which for silence is one empty hypothesis."""
        found, weights = [], weights or self.weights
        if encoded and (own := self.recogniser.scorers(encoded, weights["ctc"])):
            scorers = {name: scorer for name, (_, scorer) in own.items()}
            if self._lm and weights["lm"]:
                scorers["lm"] = self._lm.scorer(self._lm_numbers)
            search = self._search if weights["bias"] else self._search._replace(bias=None)
            weights = {**weights, **{name: weight for name, (weight, _) in own.items()}}
            found = search.run(scorers, weights, self.recogniser.limit(encoded))
        return found or [Scored("", 0.0, {})]

    def tune(self, examples: Iterable[tuple[Encoded | None, str]]) -> None:
        """Choose, from the weights that the settings list, those with the fewest errors."""
        examples = list(examples)

        def accuracy(weights: Weights) -> float:
            rate = count_edits(
                (self._tidy(text), self.search(encoded, weights)[0].text)
                for encoded, text in examples
            ).rate
            log.info("%.2f%% character errors with %s", rate, weights)
            return -rate

        self.weights = coordinate_ascent(accuracy, self.weights, self.settings.choices())
        log.info("chose %s", self.weights)
