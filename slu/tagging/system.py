"""Li 2019 as a system: tag each likely path, eliminate errors, and sum the items' posteriors."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from slu.concepts.instantiation import Instantiator
from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.parse import Parameters, Parse, ScoredItem
from slu.domain.tags import Span, in_characters
from slu.graph.utterance import Utterance
from slu.scoring.semantic import quality
from slu.scoring.tuning import coordinate_ascent
from slu.scoring.unlisted import CAUTIOUS_DISTANCE, DISTANCES, unlisted_penalty
from slu.tagging import ensemble
from slu.tagging.settings import TaggerSettings
from slu.values.reader import resolve_label

if TYPE_CHECKING:
    from slu.corpora.utterances import Training

DEFAULTS = {"distance": CAUTIOUS_DISTANCE, "confidence": 0.5, "sharpness": 1.0}
_CONFIDENCES = [step / 20 for step in range(4, 15)]
# Tuned on single sentences, a tagger gives a slot's best value from this posterior up. Of two
# recognisers that disagree, neither reaches a half.
_BEST_VALUE = 0.4
# A value that is tagged on paths with this share of the posterior counts, however unsure its tags.
# So every span of a lone path counts, as in the paper, and unlikely rivals do not change that.
_AGREEMENT = 0.9
_SHARPNESSES = [0.25, 0.5, 0.75, 1.0, 1.5]


class Vote(NamedTuple):
    """An item found on one path. `distance` is how far error elimination had to move it."""

    item: Item
    heard: str | None
    probability: float
    distance: float = 0.0


class TaggedPath(NamedTuple):
    probability: float
    text: str
    spans: list[Span]
    confidences: list[float]
    votes: list[Vote]
    in_domain: float = 1.0
    cuts: Sequence[float] = ()


class TaggerSystem:
    @classmethod
    def train(cls, settings: TaggerSettings, training: "Training", directory: Path) -> None:
        ensemble.copy_networks(training.parts, directory)

    def __init__(
        self, settings: TaggerSettings, domain: Domain, directory: Path, device: str
    ) -> None:
        self.settings, self.domain = settings, domain
        self.ensemble = ensemble.Ensemble(ensemble.load_networks(directory, domain, device))
        self.vocabulary = self.ensemble.vocabulary
        self.instantiator = Instantiator(domain)

    def tag(self, utterances: Sequence[Utterance]) -> list[list[TaggedPath]]:
        """Return each utterance's likeliest paths, with the items that are found on them."""
        tagged = self.ensemble.tag(utterances, self.settings.paths, self.settings.beam)
        return [
            [self._read(utterance, path) for path in paths]
            for utterance, paths in zip(utterances, tagged, strict=True)
        ]

    def _read(self, utterance: Utterance, path: ensemble.Path) -> TaggedPath:
        text, units = utterance.written(path.tokens, self.domain.language)
        if not path.prediction:
            return TaggedPath(path.probability, text, [], [], [])
        tags, marginals, classes, in_domain, cuts = path.prediction
        chosen = marginals[range(len(tags)), tags].tolist()
        tagged, now = self.vocabulary.spans(tags), utterance.now
        spans = self.instantiator.whole_spans(tagged, path.tokens, now)
        # A span's confidence is the least marginal of the tags that it grew from.
        confidences = [
            min(
                min(chosen[start:end])
                for start, end, _ in tagged
                if whole.start <= start < whole.end
            )
            for whole in spans
        ]
        spans = in_characters(spans, units)
        votes = list(self._span_votes(text, spans, confidences, now))
        votes += [
            Vote(item, None, float(classes[k]))
            for k in self.vocabulary.likely(classes)
            if (item := resolve_label(self.vocabulary.classes[k], self.domain.ontology, now))
        ]
        return TaggedPath(path.probability, text, spans, confidences, votes, in_domain, cuts)

    def _span_votes(
        self, text: str, spans: list[Span], confidences: list[float], now: datetime
    ) -> Iterator[Vote]:
        for (start, end, label), confidence in zip(spans, confidences, strict=True):
            words = text[start:end]
            item = label.with_value(words)
            if not self.settings.error_elimination:
                if read := self.instantiator.read(item, now):
                    yield Vote(read, words, confidence)
            elif repaired := self.instantiator.repair(item, now, DISTANCES[-1]):
                yield Vote(repaired[0], words, confidence, repaired[1])

    def decide(self, paths: Sequence[TaggedPath], parameters: Parameters) -> list[ScoredItem]:
        weights = [max(path.probability, 1e-300) ** parameters["sharpness"] for path in paths]
        mass = sum(weights)
        posteriors: dict[Item, float] = defaultdict(float)
        shares: dict[Item, float] = defaultdict(float)
        evidence: dict[Item, str] = {}
        for path, weight in zip(paths, weights, strict=True):
            best: dict[Item, float] = {}
            for item, words, probability, distance in path.votes:
                if distance <= parameters["distance"]:
                    best[item] = max(probability, best.get(item, 0))
                    if words:
                        evidence.setdefault(item, words)
            for item, probability in best.items():
                posteriors[item] += probability * weight / mass
                shares[item] += weight / mass
        kept = {item for item, p in posteriors.items() if p >= parameters["confidence"]}
        kept |= {item for item in evidence if shares[item] >= _AGREEMENT}
        least = parameters.get("best_value", math.inf)
        for item in sorted(evidence, key=posteriors.__getitem__, reverse=True):
            is_alone = all(other.label != item.label for other in kept)
            kept |= {item} if is_alone and posteriors[item] >= least else set()
        intents = [item for item in posteriors if item.slot is None]
        if self.vocabulary.one_intent and intents:
            kept = kept.difference(intents) | {max(intents, key=posteriors.__getitem__)}
        return [ScoredItem(item, evidence.get(item), posteriors[item]) for item in kept]

    def tune(
        self, utterances: Sequence[Utterance], references: Sequence[Sequence[Item]]
    ) -> Parameters:
        tagged = self.tag(utterances)
        penalty = unlisted_penalty(
            self.domain, references if self.settings.error_elimination else []
        )

        def objective(parameters: Parameters) -> float:
            found = ([scored.item for scored in self.decide(paths, parameters)] for paths in tagged)
            return quality(references, found) - penalty(parameters["distance"])

        grid = {"distance": DISTANCES} if self.settings.error_elimination else {}
        if any(len(paths) > 1 for paths in tagged):
            grid |= {"confidence": _CONFIDENCES, "sharpness": _SHARPNESSES}
            return coordinate_ascent(objective, DEFAULTS, grid)
        return coordinate_ascent(objective, DEFAULTS, grid) | {"best_value": _BEST_VALUE}

    def understand(self, utterances: Sequence[Utterance], parameters: Parameters) -> list[Parse]:
        return [self._conclude(paths, DEFAULTS | parameters) for paths in self.tag(utterances)]

    def _conclude(self, paths: Sequence[TaggedPath], parameters: Parameters) -> Parse:
        top = paths[0]
        parse = Parse(top.text, self.domain.frame(self.decide(paths, parameters)), top.spans)
        kept = {scored.heard for scored in parse.scored_items}
        filled = {item.label for item in parse.items}
        valued = {
            vote.heard
            for vote in top.votes
            if vote.distance <= parameters["distance"] and self.domain.allows(vote.item)
        }
        for (start, end, label), confidence in zip(top.spans, top.confidences, strict=True):
            if (words := top.text[start:end]) in kept or not self.domain.allows(label):
                continue
            parse.rejected.append(ScoredItem(label.with_value(words), words, 0.0))
            # Another path may have the value that this one garbles.
            if words not in valued and (len(paths) == 1 or label not in filled):
                parse.unknown.append(ScoredItem(label, words, confidence))
        parse.in_domain, parse.cuts = sum(p.probability * p.in_domain for p in paths), top.cuts
        return parse.unless_outside(self.settings.rejection)
