"""The phrases of typed slots in a word graph, found by spelling and by sound."""

import math
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from slu.domain.ontology import Ontology
from slu.domain.pronunciation import Pronouncer
from slu.domain.quantities import FIXED_NOW
from slu.graph.wordgraph import Sentence, WordGraph
from slu.values.chart import SOUND_COST, Path, TooAmbiguousError
from slu.values.grammar import Grammar, load_grammar
from slu.values.lattice import GraphLattice, listed_alikes, ranked_paths
from slu.values.lexer import BUILT_IN
from slu.values.reader import Reading, ValueReader, slot_reader

# A bounded search gives a graph up after this many steps of the parser, for fewer paths.
MAX_STEPS = 40_000
_FEWER_PATHS = (3, 1)
# A word of this many phones may also stand for a counted word that is one phone away.
_LONG_WORD = 4
_NEAR_COST = 3.0
_LEFT_OVER = 5.0
_NO_READING = Reading("", 0.0)


class ValueSpan(NamedTuple):
    """Words from one node of a graph to another, and what they can mean, likeliest first.

    `probability` is the graph's for those words. A reading's cost is the grammar's alone, and
    `cost` is that of the first, or of the phrase if it has none.
    """

    start: int
    end: int
    words: tuple[str, ...]
    probability: float
    readings: list[Reading]
    cost: float

    @property
    def value(self) -> str:
        return self.readings[0].value


class _Homophones:
    """Finds the numbers, months and weekdays that a word sounds like, unless it is one itself."""

    def __init__(self, grammar: Grammar, pronouncer: Pronouncer) -> None:
        self._pronouncer, self._listed = pronouncer, listed_alikes(grammar)
        keys = {word: grammar.lexer.keys(word) for word in grammar.counted_words}
        self._counted = {key for each in keys.values() for key in each}
        self._vocabulary = grammar.vocabulary
        self._sounds = {
            each[0]: pronouncer.phones([word.lower()])
            for word, each in keys.items()
            if len(each) == 1
        }
        self.find = lru_cache(maxsize=1 << 15)(self._find)

    def _find(self, piece: str) -> list[tuple[str, float]]:
        found = dict(self._listed(piece))
        if piece in BUILT_IN or piece in self._counted or not piece.isalpha():
            return list(found.items())
        phones = self._pronouncer.phones([piece])
        # Among unspaced characters a unit such as 时 is as much part of a number as a digit is.
        if len(piece) > 1 or piece not in self._vocabulary:
            edits = int(len(phones) >= _LONG_WORD and piece not in self._vocabulary)
            for _, distance, word in process.extract(
                phones, self._sounds, scorer=Levenshtein.distance, score_cutoff=edits
            ):
                found.setdefault(word, _NEAR_COST if distance else SOUND_COST)
        return list(found.items())


def find_spans(reader: ValueReader, lattice: GraphLattice, now: datetime) -> list[ValueSpan]:
    """Return a type's spans. Between two nodes, each value is given once, on its cheapest path.

    A phrase whose value is impossible or out of range has no readings.
    """
    spans = []
    for node, start in enumerate(lattice.starts):
        best: dict[tuple[int, str], tuple[float, Path]] = {}
        for end, parsed, cost, path in reader.matches(lattice.chart, start):
            if end not in lattice.graph_nodes:
                continue
            for value, more in reader.values(parsed, now) or [_NO_READING]:
                found = cost + more, path
                best[end, value] = min(found, best.get((end, value), found))
        by_path: dict[Path, list[Reading]] = {}
        for (_, value), (cost, path) in sorted(best.items(), key=lambda each: each[1]):
            own = max(0.0, round(cost - lattice.path_cost(path), 6))
            by_path.setdefault(path, []).append(Reading(value, own))
        for path, readings in by_path.items():
            place = node, lattice.arcs[path[-1]].target
            words, probability = lattice.words(path), lattice.probability(path)
            valid = [each for each in readings if each.value]
            spans.append(ValueSpan(*place, words, probability, valid, (valid or readings)[0].cost))
    return spans


def span_gains(spans: Iterable[ValueSpan], graph: WordGraph) -> list[float]:
    """Return how much better the graph is explained with each span than with none, in log odds.

    A span pays for its path's improbability, and for each word that it leaves unexplained.
    """
    arcs = [(i, j, weight, weight - _LEFT_OVER * bool(word)) for i, j, word, weight in graph]
    # The log mass of the paths up to each node and from it, as they are and with their words paid.
    reaching, before, after = np.full((3, graph.nodes), -np.inf)
    reaching[0] = before[0] = after[-1] = 0
    for source, target, weight, paid in arcs:
        reaching[target] = np.logaddexp(reaching[target], reaching[source] + weight)
        before[target] = np.logaddexp(before[target], before[source] + paid)
    for source, target, _, paid in reversed(arcs):
        after[source] = np.logaddexp(after[source], after[target] + paid)
    return [
        math.log(max(span.probability, sys.float_info.min))
        + float(before[span.start] - reaching[span.start] + after[span.end] - after[0])
        for span in spans
    ]


def rank_readings(spans: Sequence[ValueSpan], graph: WordGraph) -> list[Reading]:
    """Rank the values of a turn that is taken to hold just one, such as an answer to a question."""
    gains, costs = span_gains(spans, graph), dict[str, float]()
    most = max(gains, default=0.0)
    for span, gain in zip(spans, gains, strict=True):
        for value, cost in span.readings:
            costs[value] = min(most - gain + cost, costs.get(value, math.inf))
    return sorted(map(Reading._make, costs.items()), key=lambda reading: reading.cost)


class TypedSearch:
    def __init__(self, ontology: Ontology, pronouncer: Pronouncer | None = None) -> None:
        """Without a pronouncer, the only sound-alikes are those of the language's file."""
        self.readers = {
            name: slot_reader(slot, ontology.language)
            for name, slot in ontology.slots.items()
            if slot.type
        }
        if self.readers:
            self._grammar = grammar = load_grammar(ontology.language)
            self._alikes = (
                _Homophones(grammar, pronouncer).find if pronouncer else listed_alikes(grammar)
            )

    def search(
        self, graph: WordGraph, now: datetime = FIXED_NOW, slots: Iterable[str] | None = None
    ) -> dict[str, list[ValueSpan]]:
        """Return the spans of every typed slot, or of some, in the order of their first nodes."""
        found = self._phrases(graph, now, self.readers if slots is None else slots, math.inf)
        return {name: [each for each in spans if each.readings] for name, spans in found.items()}

    def bounded(
        self, graph: WordGraph, now: datetime, slots: Sequence[str], top: Sentence = ()
    ) -> tuple[WordGraph, dict[str, list[ValueSpan]]]:
        """Search the graph, or if that takes too many steps, only its best paths, or its best one.

        Returns the graph that was searched, and its spans, with those that have no reading.
        `top` is a recogniser's best sentence, which in a tangled graph beats the graph's own.
        """
        for paths in _FEWER_PATHS:
            with suppress(TooAmbiguousError):
                return graph, self._phrases(graph, now, slots, MAX_STEPS)
            best = dict.fromkeys(filter(None, [top, *(each for each, _ in graph.nbest(paths))]))
            graph = ranked_paths([*best][:paths] or [()])
        return graph, self._phrases(graph, now, slots, math.inf)

    def _phrases(
        self, graph: WordGraph, now: datetime, slots: Iterable[str], steps: float
    ) -> dict[str, list[ValueSpan]]:
        readers = {name: self.readers[name] for name in slots}
        if not readers:
            return {}
        lattice = GraphLattice(graph, self._grammar, self._alikes)
        lattice.chart.steps_left = steps
        spans = {each: find_spans(each, lattice, now) for each in dict.fromkeys(readers.values())}
        return {name: spans[reader] for name, reader in readers.items()}
