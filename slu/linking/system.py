"""The linker: weigh every candidate item, and choose a consistent set."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.parse import LEAST_REJECTED, Parameters, Parse, ScoredItem
from slu.domain.tags import Span, in_characters
from slu.files import read_json
from slu.graph.utterance import Utterance
from slu.linking import confusions, memory
from slu.linking.candidates import Candidate, Candidates
from slu.linking.confusions import Confusions
from slu.linking.generator import GROUPS, PRIOR, CandidateGenerator, Sources, by_utterance, tabulate
from slu.linking.memory import Memory
from slu.linking.ngrams import NgramClassifier
from slu.linking.settings import LinkerSettings
from slu.linking.trees import Floats, Trees, read_features
from slu.linking.unknown import unknown_spans
from slu.scoring.calibration import fit_scale, rescale
from slu.scoring.semantic import quality
from slu.scoring.tuning import coordinate_ascent
from slu.tagging.ensemble import Ensemble, in_domain, load_networks

if TYPE_CHECKING:
    from slu.corpora.utterances import Training

DEFAULTS = {"slope": 1.0, "bias": 0.0, "confidence": 0.4}
# F1 is best just under a half, and accuracy lower where rivals split the probability.
_CONFIDENCES = [0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5]
# A candidate that is less likely than this never gives a slot a second value.
_GUESS = 0.3


def choose(
    each: Sequence[Candidate], estimates: Floats, threshold: float, one_intent: bool
) -> list[tuple[Candidate, float]]:
    """Return the likeliest candidates that share no words. `one_intent` keeps just one intent."""
    chosen: list[tuple[Candidate, float]] = []
    has_intent = False
    for k in np.argsort(-estimates, kind="stable"):
        candidate = each[k]
        if one_intent and candidate.item.slot is None:
            wanted, has_intent = not has_intent, True
        else:
            is_guess, slot = estimates[k] < _GUESS, candidate.item.slot
            wanted = estimates[k] >= threshold and not any(
                candidate.overlaps(other) or (is_guess and other.item.slot == slot)
                for other, _ in chosen
            )
        if wanted:
            chosen.append((candidate, float(estimates[k])))
    candidates = [candidate for candidate, _ in chosen]
    return [each for each in chosen if each[0].is_whole(candidates)]


class LinkerSystem:
    @classmethod
    def train(cls, settings: LinkerSettings, training: "Training", directory: Path) -> None:
        from slu.linking.trainer import train

        train(settings, training, directory)

    def __init__(
        self, settings: LinkerSettings, domain: Domain, directory: Path, device: str
    ) -> None:
        self.domain = domain
        self.thresholds = [settings.threshold] if settings.threshold else _CONFIDENCES
        self.defaults = DEFAULTS | {"confidence": settings.threshold or DEFAULTS["confidence"]}
        # Trees can judge only the kinds of candidate that they were trained on.
        untrained = {*GROUPS.values()} - {GROUPS.get(name) for name in read_features(directory)}
        settings = replace(settings, without=(*settings.without, *untrained))
        self.reads_values = "grammar" not in settings.without
        self.rejection = settings.rejection
        ensemble = Ensemble(load_networks(directory, domain, device))
        self.vocabulary, self.one_intent = ensemble.vocabulary, ensemble.vocabulary.one_intent
        phones = Confusions(map(tuple, read_json(directory / confusions.FILE)))
        ngrams = NgramClassifier.load(directory, domain.pronouncer)
        self.generator = CandidateGenerator(
            settings, domain, Sources(ensemble, phones, directory, ngrams, self.vocabulary)
        )
        self.memory = Memory(read_json(directory / memory.FILE))
        self.trees = Trees.load(directory, list(GROUPS))

    def estimate(self, utterances: Sequence[Utterance]) -> list[tuple[Candidates, Floats]]:
        generated = list(self.generator.generate(utterances))
        table = tabulate((each, self.memory) for _, each in generated)
        estimates = self.trees.estimate(table, table[:, PRIOR])
        return by_utterance([found for found, _ in generated], estimates)

    def tune(
        self, utterances: Sequence[Utterance], references: Sequence[Sequence[Item]]
    ) -> Parameters:
        estimated = self.estimate(utterances)
        right = [
            c.item in items
            for (found, _), items in zip(estimated, references, strict=True)
            for c in found.each
        ]
        slope, bias = fit_scale([p for _, estimates in estimated for p in estimates], right)
        calibrated = [(found.each, rescale(row, slope, bias)) for found, row in estimated]

        def objective(parameters: Parameters) -> float:
            chosen = (
                choose(*each, parameters["confidence"], self.one_intent) for each in calibrated
            )
            return quality(references, ([c.item for c, _ in each] for each in chosen))

        start = self.defaults | {"slope": slope, "bias": bias}
        return coordinate_ascent(objective, start, {"confidence": self.thresholds})

    def understand(self, utterances: Sequence[Utterance], parameters: Parameters) -> list[Parse]:
        return [self._read(*each, self.defaults | parameters) for each in self.estimate(utterances)]

    def _read(self, found: Candidates, estimates: Floats, parameters: Parameters) -> Parse:
        utterance, language = found.utterance, self.domain.language
        text, units = found.written(0, language)

        def frame(pairs: Iterable[tuple[Candidate, float]]) -> list[ScoredItem]:
            scored = [
                ScoredItem(c.item, found.heard(c.best, language) if c.best else None, p)
                for c, p in pairs
            ]
            if not self.reads_values:
                read = self.generator.proposer.instantiator.read
                scored = [
                    each._replace(item=item)
                    for each in sorted(scored, key=lambda each: each.confidence)
                    if (item := read(each.item, utterance.now))
                ]
            return self.domain.frame(scored)

        calibrated = rescale(estimates, parameters["slope"], parameters["bias"])
        chosen = choose(found.each, calibrated, parameters["confidence"], self.one_intent)
        kept = {candidate.item for candidate, _ in chosen}
        rejected = (
            (candidate, confidence)
            for candidate, confidence in zip(found.each, calibrated.tolist(), strict=True)
            if confidence >= LEAST_REJECTED and candidate.item not in kept
        )
        parse = Parse(text, frame(chosen), rejected=frame(rejected))
        for candidate, _ in chosen:
            if (top := candidate.mentions.get(0)) and not top.elsewhere:
                parse.spans += in_characters(
                    [Span(top.start, top.end, candidate.item.label)], units
                )
        candidates = [candidate for candidate, _ in chosen]
        for place, confidence in unknown_spans(found, candidates, self.vocabulary, self.domain):
            parse.spans.append(span := in_characters([place], units)[0])
            parse.unknown.append(ScoredItem(span.label, text[span.start : span.end], confidence))
        parse.spans.sort(key=lambda span: span.start)
        prediction = found.paths[0].prediction
        parse.in_domain, parse.cuts = in_domain(found.paths), prediction.cuts if prediction else ()
        return parse.unless_outside(self.rejection)
