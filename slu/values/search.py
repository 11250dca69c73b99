"""The phrases of typed slots in a word graph, found by spelling and by sound."""

import math
import sys
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from slu.domain.ontology import Ontology
from slu.domain.pronunciation import Pronouncer
from slu.domain.quantities import FIXED_NOW
from slu.graph.wordgraph import WordGraph
from slu.values.chart import SOUND_COST, Path
from slu.values.grammar import Grammar, load_grammar
from slu.values.lattice import GraphLattice, listed_alikes
from slu.values.lexer import BUILT_IN
from slu.values.reader import Reading, ValueReader, slot_reader

# A word of this many phones may also stand for a counted word that is one phone away.
_LONG_WORD = 4
_NEAR_COST = 3.0
_LEFT_OVER = 5.0


class ValueSpan(NamedTuple):
    """Words from one node of a graph to another, and what they can mean, likeliest first.

    `probability` is the graph's for those words. A reading's cost is the grammar's alone.
    """

    start: int
    end: int
    words: tuple[str, ...]
    probability: float
    readings: list[Reading]

    @property
    def value(self) -> str:
        return self.readings[0].value

    @property
    def cost(self) -> float:
        return self.readings[0].cost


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
    """Return a type's spans. Between two nodes, each value is given once, on its cheapest path."""
    spans = []
    for node, start in enumerate(lattice.starts):
        best: dict[tuple[int, str], tuple[float, Path]] = {}
        for end, parsed, cost, path in reader.matches(lattice.chart, start):
            for value, more in reader.values(parsed, now) if end in lattice.graph_nodes else ():
                found = cost + more, path
                best[end, value] = min(found, best.get((end, value), found))
        by_path: dict[Path, list[Reading]] = {}
        for (_, value), (cost, path) in sorted(best.items(), key=lambda each: each[1]):
            own = max(0.0, round(cost - lattice.path_cost(path), 6))
            by_path.setdefault(path, []).append(Reading(value, own))
        for path, readings in by_path.items():
            place = node, lattice.arcs[path[-1]].target
            spans.append(
                ValueSpan(*place, lattice.words(path), lattice.probability(path), readings)
            )
    return spans


def rank_readings(spans: Iterable[ValueSpan], graph: WordGraph) -> list[Reading]:
    """Rank the values of a turn that is taken to hold just one, such as the answer to a question.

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
    costs: dict[str, float] = {}
    for span in spans:
        outside = before[span.start] - reaching[span.start] + after[span.end]
        path_cost = -math.log(max(span.probability, sys.float_info.min)) - float(outside)
        for value, cost in span.readings:
            costs[value] = min(path_cost + cost, costs.get(value, math.inf))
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
        readers = self.readers if slots is None else {name: self.readers[name] for name in slots}
        if not readers:
            return {}
        lattice = GraphLattice(graph, self._grammar, self._alikes)
        spans = {reader: find_spans(reader, lattice, now) for reader in set(readers.values())}
        return {name: spans[reader] for name, reader in readers.items()}
