"""Values that a grammar reads or a spelling gives, anywhere in a word graph."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from slu.domain.elimination import Domain
from slu.domain.index import ValueIndex
from slu.domain.text import tokens
from slu.graph.utterance import Utterance
from slu.graph.wordgraph import WordGraph
from slu.values.search import TypedSearch, ValueSpan, span_gains
from slu.values.spelling import SpellingIndex, SpeltValue

_SPELT_KEPT = 8
# The cost for each character at which a spelling is no longer like its value.
_UNLIKE = 2.5
_NO_LONGER_PHRASE = -20.0


class Read(NamedTuple):
    """How well a typed value is read. A gain is in log odds against reading nothing.

    `longer_phrase` is the lead of the best phrase that holds this one, with a value or without.
    """

    reading_gain: float
    reading_cost: float
    reading_behind: float
    phrase_posterior: float
    longer_phrase: float


class Spelt(NamedTuple):
    """How well a listed value is spelt."""

    spelt_gain: float
    spelt_cost: float
    relative_spelt_cost: float
    spelt_posterior: float


class Found(NamedTuple):
    """A value and its words. `before` and `after` count the other words of their best path."""

    value: str
    words: tuple[str, ...]
    before: int
    after: int
    closeness: float
    evidence: Read | Spelt
    form: str = ""


def _word_counts(graph: WordGraph) -> tuple[list[int], list[int]]:
    """Return for each node the number of words on the best path to it, and on that from it."""
    arcs, others = list(graph), [(-math.inf, 0)] * (graph.nodes - 1)
    before, after = [(0.0, 0), *others], [*others, (0.0, 0)]
    for i, j, word, weight in arcs:
        before[j] = max(before[j], (before[i][0] + weight, before[i][1] + bool(word)))
    for i, j, word, weight in reversed(arcs):
        after[i] = max(after[i], (after[j][0] + weight, after[j][1] + bool(word)))
    return [count for _, count in before], [count for _, count in after]


def places(part: tuple[str, ...], words: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of `words` that equals `part`."""
    for start in range(len(words) - len(part) + 1):
        if words[start] == part[0] and words[start : start + len(part)] == part:
            yield start, start + len(part)


def _readings(spans: Sequence[ValueSpan], graph: WordGraph) -> list[Found]:
    before, after = _word_counts(graph)
    scored = list(zip(spans, span_gains(spans, graph), strict=True))
    scored.sort(key=lambda each: each[0].cost - each[1])
    starts, ends = np.array([span[:2] for span, _ in scored]).reshape(-1, 2).T
    found = []
    for span, gain in scored:
        around = np.flatnonzero((starts <= span.start) & (span.end <= ends))
        longer = (
            other_gain - other.cost - (gain - span.cost)
            for other, other_gain in map(scored.__getitem__, around)
            if len(other.words) > len(span.words) and any(places(span.words, other.words))
        )
        lead = next(longer, _NO_LONGER_PHRASE) if span.readings else 0
        for value, cost in span.readings:
            read = Read(gain - cost, cost, cost - span.cost, span.probability, lead)
            closeness = math.exp(-cost / 30)
            found.append(
                Found(value, span.words, before[span.start], after[span.end], closeness, read)
            )
    return sorted(found, key=lambda each: -each.evidence[0])


def _spelling(spelt: SpeltValue, before: int, after: int) -> Found:
    rate = spelt.cost / max(1, sum(map(str.isalnum, spelt.form)))
    evidence = Spelt(spelt.score, spelt.cost, rate, spelt.probability)
    closeness = max(0.1, 1 - rate / _UNLIKE)
    return Found(spelt.value, spelt.words, before, after, closeness, evidence, spelt.form)


class Searcher:
    def __init__(self, domain: Domain) -> None:
        self._language = domain.language
        self._typed = TypedSearch(domain.ontology, domain.pronouncer)
        self._spellings: WeakKeyDictionary[ValueIndex, SpellingIndex] = WeakKeyDictionary()

    def read(self, utterance: Utterance, slots: Sequence[str]) -> dict[str, list[Found]]:
        """Return the readings of typed slots, the best first."""
        top = tuple(tokens(utterance.text, self._language)) if slots else ()
        graph, spans = self._typed.bounded(utterance.graph, utterance.now, slots, top)
        return {slot: _readings(each, graph) for slot, each in spans.items()}

    def spelt(self, graph: WordGraph, index: ValueIndex) -> list[Found]:
        """Return the values of a list that the graph spells, the best first."""
        if index.whole not in self._spellings:
            self._spellings[index.whole] = SpellingIndex(index.forms, self._language)
        values = self._spellings[index.whole].search(graph, _SPELT_KEPT)
        before, after = _word_counts(graph) if values else ([], [])
        return [_spelling(each, before[each.start], after[each.end]) for each in values]
