"""The word graph, which is the input of every system (Calvo 2013, section 3)."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from slu.errors import InputError
from slu.graph import paths
from slu.graph.arrays import Floats, Ints
from slu.graph.sentences import most_probable

EPSILON = ""
MAX_ARCS = 1_000_000
TOO_MANY_ARCS = f"the lattice has more than the limit of {MAX_ARCS} arcs. Prune it."

type Sentence = tuple[str, ...]


class Arc(NamedTuple):
    """An arc of a word graph. `weight` is a natural logarithm, and higher is better."""

    source: int
    target: int
    word: str
    weight: float


@dataclass(frozen=True, slots=True, eq=False)
class WordGraph:
    """An acyclic graph from node 0 to the last node, with every arc on some path.

    `arcs` has the rows source, target and label. Arcs are sorted by source and lead to higher
    nodes. A label indexes `words`, in which 0 is epsilon. `weights` are log probabilities that sum
    to 1 at each node, so the product along a path is that path's posterior.
    """

    words: Sequence[str]
    arcs: Ints
    weights: Floats

    @classmethod
    def from_tokens(cls, tokens: Sequence[str]) -> "WordGraph":
        labels = {EPSILON: 0}
        row = [labels.setdefault(token, len(labels)) for token in tokens]
        arcs = np.array([range(len(row)), range(1, len(row) + 1), row], np.int32)
        return cls(tuple(labels), arcs, np.zeros(len(row)))

    @classmethod
    def from_arcs(
        cls, arcs: Iterable[tuple[int, int, str, float]], start: int, final: int
    ) -> "WordGraph":
        """Build a graph from unordered arcs with any log scores, dropping dead ends.

        If no path leads from `start` to `final`, the graph is empty.
        """
        sources, targets, words, scores = list(zip(*arcs, strict=True)) or [(), (), (), ()]
        if len(scores) > MAX_ARCS:
            raise InputError(TOO_MANY_ARCS)
        if not sum(scores) < math.inf:
            raise InputError("the lattice has a score that is infinite or not a number.")
        nodes = sorted({start, final, *sources, *targets})
        if nodes[0] != 0 or nodes[-1] >= len(nodes):
            number = {node: index for index, node in enumerate(nodes)}.__getitem__
            sources, targets = tuple(map(number, sources)), tuple(map(number, targets))
            start, final = number(start), number(final)
        labels = {EPSILON: 0}
        row = [labels.setdefault(word, len(labels)) for word in words]
        table = np.array([sources, targets, row], np.int32)
        table, weights, acyclic = paths.push(table, np.array(scores, np.float64), start, final)
        if not acyclic:
            raise InputError("the lattice has a cycle. Only acyclic lattices can be read.")
        return cls(tuple(labels), table, weights)

    @classmethod
    def union(cls, graphs: Iterable[tuple["WordGraph", float]]) -> "WordGraph":
        """Return the mixture of several graphs, each weighted by its share."""
        arcs: list[tuple[int, int, str, float]] = []
        base = 2
        for graph, share in graphs:
            arcs.append((0, base, EPSILON, math.log(share)))
            arcs += ((base + i, base + j, word, weight) for i, j, word, weight in graph)
            base += graph.nodes
            arcs.append((base - 1, 1, EPSILON, 0.0))
        return cls.from_arcs(arcs, 0, 1)

    def __iter__(self) -> Iterator[Arc]:
        sources, targets, labels = self.arcs.tolist()
        words = map(self.words.__getitem__, labels)
        return map(Arc._make, zip(sources, targets, words, self.weights.tolist(), strict=True))

    @property
    def nodes(self) -> int:
        return self.arcs.item(1, -1) + 1 if len(self.weights) else 1

    @property
    def is_linear(self) -> bool:
        return len(self.weights) == self.nodes - 1

    def posteriors(self) -> Floats:
        """Return the probability that a path takes each arc."""
        return paths.posteriors(self.arcs, self.weights, self.nodes)

    def nbest(self, n: int) -> list[tuple[Sentence, float]]:
        """Return the n most probable sentences, best first, each summed over its paths."""
        word = self.words.__getitem__
        if self.is_linear:
            return [(tuple(map(word, filter(None, self.arcs[2].tolist()))), 1.0)]
        found = most_probable(self.arcs, self.weights, self.nodes, len(self.words), n)
        # On a very long graph the probability is too small for a float, and callers divide by it.
        return [(tuple(map(word, row)), math.exp(max(-700, min(0, log)))) for row, log in found]

    def best(self) -> Sentence:
        return self.nbest(1)[0][0]

    def longest(self) -> int:
        """Return the number of words on the longest path."""
        return paths.longest(self.arcs, self.nodes)

    def oracle_errors(self, reference: Sequence[str]) -> int:
        """Return the word errors of the path that is nearest to `reference`."""
        labels = {word: label for label, word in enumerate(self.words)}
        row = np.array([labels.get(token, -1) for token in reference], np.int32)
        return paths.oracle_errors(self.arcs, self.nodes, row)

    def pruned(self, beam: float) -> "WordGraph":
        """Return the graph without arcs whose best path is over `beam` behind the best."""
        kept = paths.shortfalls(self.arcs, self.weights, self.nodes) <= beam + 1e-6
        if kept.all():
            return self
        arcs = np.ascontiguousarray(self.arcs[:, kept])
        return WordGraph(self.words, *paths.push(arcs, self.weights[kept], 0, self.nodes - 1)[:2])

    def respelt(self, spell: Callable[[str], Sequence[str]]) -> "WordGraph":
        """Return the graph with each word replaced by the tokens that `spell` gives."""
        spelt = {word: list(spell(word)) or [EPSILON] for word in self.words[1:]}
        if all(parts == [word] for word, parts in spelt.items()):
            return self
        arcs, fresh = [], self.nodes
        for source, target, word, weight in self:
            *leading, last = spelt.get(word, [EPSILON])
            for token in leading:
                arcs.append((source, fresh, token, weight))
                source, fresh, weight = fresh, fresh + 1, 0.0
            arcs.append((source, target, last, weight))
        return WordGraph.from_arcs(arcs, 0, self.nodes - 1)
