"""Candidate generation: items that an utterance might mean, with their mentions on each path."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from slu.concepts.system import ConceptSystem
from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.text import join
from slu.graph.utterance import Utterance
from slu.linking import spans
from slu.linking.matches import Fit, Match, Matcher
from slu.tagging.ensemble import Ensemble, Path

_SPAN_FLOOR = 0.05
_LABEL_FLOOR = 0.03
_NO_FIT = Fit(*[np.nan] * len(Fit._fields))


class Mention(NamedTuple):
    """The place of an item on one path, with the evidence for it there.

    `tagged` holds `spans.FEATURES`. `repaired` is true if error elimination would give this value.
    """

    path: int
    start: int
    end: int
    fit: Fit
    tagged: list[float]
    label_share: float
    repaired: bool

    @property
    def strength(self) -> float:
        """Return a rough score, for ranking the mentions of one item."""
        closeness = 1 - self.fit.relative_distance if self.fit is not _NO_FIT else 1
        return closeness**3 * (0.2 + self.tagged[0] + self.tagged[1])


@dataclass(slots=True)
class Candidate:
    """An item with its best mention on each path, and its posteriors summed over paths."""

    item: Item
    mentions: dict[int, Mention] = field(default_factory=dict)
    classified: float = 0.0
    segmented: float = 0.0
    best: Mention | None = None
    merit: float = -1.0

    def mention(self, new: Mention, probability: float) -> None:
        """Add a mention on a path of the given probability."""
        old, strength = self.mentions.get(new.path), new.strength
        if not old or strength > old.strength:
            self.mentions[new.path] = new
        if (merit := strength * probability**0.3) > self.merit:
            self.best, self.merit = new, merit

    def overlaps(self, other: "Candidate") -> bool:
        """Tell whether the two share words on the likeliest path that mentions both."""
        for path, one in self.mentions.items():
            if two := other.mentions.get(path):
                return one.start < two.end and two.start < one.end
        return False


class Candidates(NamedTuple):
    utterance: Utterance
    paths: list[Path]
    each: list[Candidate]


class _Pool(dict[Item, Candidate]):
    def __missing__(self, item: Item) -> Candidate:
        return self.setdefault(item, Candidate(item))


class Proposer:
    def __init__(
        self, domain: Domain, ensemble: Ensemble, matcher: Matcher, concepts: ConceptSystem | None
    ) -> None:
        self.concepts = concepts
        self.domain, self.ensemble, self.matcher = domain, ensemble, matcher
        self.labels, self.classes = ensemble.vocabulary.labels, ensemble.vocabulary.classes
        self.lexicon_of = {slot: n for n, (_, slots) in enumerate(domain.closed) for slot in slots}
        self.labels_of = [
            [k for k, label in enumerate(self.labels) if label.slot in slots]
            for _, slots in domain.closed
        ]

    def propose(
        self, utterances: Sequence[Utterance], paths: int, beam: int
    ) -> Iterator[Candidates]:
        # Equal sentences share one prediction, and so their mentions.
        mentioned: dict[int, list[tuple[Item, Mention]]] = {}
        for utterance, tagged in zip(
            utterances, self.ensemble.tag(utterances, paths, beam), strict=True
        ):
            found = _Pool()
            for number, path in enumerate(tagged):
                if path.prediction and (key := id(path.prediction)):
                    if key not in mentioned:
                        mentioned[key] = list(self._mentions(path))
                    for item, mention in mentioned[key]:
                        named = self._as_written(item, mention, utterance, path)
                        found[named].mention(mention._replace(path=number), path.probability)
            if any(path.tokens for path in tagged):
                self._add_classes(found, tagged)
                self._add_concepts(found, utterance)
            yield Candidates(utterance, tagged, list(found.values()))

    def _as_written(self, item: Item, mention: Mention, utterance: Utterance, path: Path) -> Item:
        """Return the item, with an open slot's value in the input's own spelling."""
        if mention.fit is not _NO_FIT:
            return item
        text, units = utterance.written(path.tokens, self.domain.language)
        value = text[units[mention.start].start : units[mention.end - 1].end]
        return self.domain.spell(item.with_value(value))

    def _add_classes(self, found: _Pool, tagged: Sequence[Path]) -> None:
        summed = np.sum(
            [p.probability * p.prediction.classes for p in tagged if p.prediction], axis=0
        )
        likely = self.ensemble.vocabulary.likely(summed)
        for k, item in enumerate(self.classes):
            if k in likely or item in found:
                found[item].classified = float(summed[k])

    def _add_concepts(self, found: _Pool, utterance: Utterance) -> None:
        if not self.concepts:
            return
        prepared, decoder = self.concepts.prepare(utterance), self.concepts.decoder({})
        for item, _, confidence in self.concepts.analyse(utterance, prepared, decoder).scored_items:
            slot = self.domain.ontology.slots.get(item.slot or "")
            # Only the taggers judge an open slot. Its listed values may be the training set's own,
            # which the concept decoder would know even in a fold that it never saw.
            is_listed = not item.value or (slot and slot.closed)
            if is_listed and (item in found or confidence > _SPAN_FLOOR):
                found[item].segmented = confidence

    def _mentions(self, path: Path) -> Iterator[tuple[Item, Mention]]:
        """Yield the values that match by sound under a likely label, and open slots' spans."""
        assert path.prediction
        marginals, words = path.prediction.marginals, path.tokens
        matches: dict[Match, bool] = dict.fromkeys(self.matcher.anywhere(words), False)
        free = []
        for start, end, label in spans.likely_spans(marginals, _SPAN_FLOOR):
            name = self.labels[label].slot or ""
            slot = self.domain.ontology.slots.get(name)
            if not slot or not slot.closed:
                free.append((start, end, label))
            elif name in self.lexicon_of:
                matches |= dict.fromkeys(
                    self.matcher.nearest(words, start, end, self.lexicon_of[name]), True
                )
        places = np.array([each[:2] for each in [*matches, *free]], np.int64).reshape(-1, 2)
        described = spans.describe(marginals, places)
        for (match, repaired), rows in zip(matches.items(), described, strict=False):
            labels = self.labels_of[match.lexicon]
            masses = rows[labels, 1].tolist()
            top, total = max(masses, default=0), sum(masses) + 1e-9
            for label, mass in zip(labels, masses, strict=True):
                if mass == top or mass > _LABEL_FLOOR:
                    mention = Mention(
                        0,
                        match.start,
                        match.end,
                        match.fit,
                        rows[label].tolist(),
                        mass / total,
                        repaired,
                    )
                    yield self.labels[label].with_value(match.value), mention
        for (start, end, label), rows in zip(free, described[len(matches) :], strict=True):
            share = float(rows[label, 1] / (rows[:, 1].sum() + 1e-9))
            mention = Mention(0, start, end, _NO_FIT, rows[label].tolist(), share, True)
            yield self.labels[label].with_value(join(words[start:end])), mention
