"""A word graph as a lattice of the pieces that a grammar reads."""

import math
from collections.abc import Callable, Iterable, Sequence

from slu.domain.text import tokens
from slu.graph.wordgraph import EPSILON, WordGraph
from slu.values.chart import SOUND_COST, Chart, Lattice, Path
from slu.values.grammar import Grammar

# At most this many words can come next, over any run of empty arcs: the likeliest.
MAX_NEXT = 24

# For a piece, the grammar's words that it may stand for, with their costs.
type SoundAlikes = Callable[[str], Iterable[tuple[str, float]]]


def ranked_paths(sentences: Iterable[Sequence[str]]) -> WordGraph:
    """Return a graph with a path for each sentence of tokens, weighted by rank."""
    paths = map(WordGraph.from_tokens, sentences)
    return WordGraph.union((path, 1 / rank) for rank, path in enumerate(paths, 1))


def nbest_graph(sentences: Sequence[str], language: str) -> WordGraph:
    """Return `ranked_paths` of written sentences."""
    return ranked_paths(tokens(each, language) for each in sentences)


def listed_alikes(grammar: Grammar) -> SoundAlikes:
    return lambda piece: ((word, SOUND_COST) for word in grammar.sounds.get(piece, ()))


class GraphLattice:
    """Lattice nodes rise along every path, as the graph's do.

    An arc costs what the best path through it loses against the best from its source, times
    `scale`. `starts` gives, for a graph node, the lattice node from which its own words lead on,
    and `graph_nodes` gives the graph node at each lattice node that lies between two words.
    """

    def __init__(
        self, graph: WordGraph, grammar: Grammar, alikes: SoundAlikes, scale: float = 1.0
    ) -> None:
        self.graph, self.arcs = graph, list(graph)
        leaving: list[list[int]] = [[] for _ in range(graph.nodes)]
        best = [-math.inf] * (graph.nodes - 1) + [0.0]
        for number, (source, target, _, weight) in reversed([*enumerate(self.arcs)]):
            leaving[source].insert(0, number)
            best[source] = max(best[source], weight + best[target])
        self.costs = [scale * (best[i] - weight - best[j]) for i, j, _, weight in self.arcs]
        pieces = [grammar.lexer.pieces(arc.word) for arc in self.arcs]
        self.starts: list[int] = []
        inner, size = {}, 0
        for numbers in leaving:
            self.starts.append(size + 1)
            size += 2
            for number in numbers:
                inner[number] = size - 1
                size += max(0, len(pieces[number]) - 1)
        self.graph_nodes = {start - 1: node for node, start in enumerate(self.starts)}
        self.lattice: Lattice = [{} for _ in range(size)]

        def add(node: int, number: int, position: int, cost: float, path: Path) -> None:
            """Add the terminals that start at one piece of an arc's word."""
            terminals = pieces[number][position]
            read = [(*each, 0.0) for each in terminals]
            read += [(word, terminals[0].size, None, c) for word, c in alikes(terminals[0].key)]
            for key, length, value, more in read:
                is_last = position + length == len(pieces[number])
                end = self.starts[self.arcs[number].target] - 1
                match = end if is_last else inner[number] + position + length
                self.lattice[node].setdefault(key, []).append((match, value, cost + more, path))

        following: list[list[tuple[float, Path]]] = [[] for _ in leaving]
        for node in reversed(range(graph.nodes)):
            paths: dict[int, tuple[float, Path]] = {}
            for number in leaving[node]:
                cost = self.costs[number]
                if pieces[number]:
                    paths[number] = cost, (number,)
                    add(self.starts[node], number, 0, cost, (number,))
                    for position in range(1, len(pieces[number])):
                        add(inner[number] + position, number, position, 0.0, ())
                    continue
                for later, path in following[self.arcs[number].target]:
                    longer = cost + later, (number, *path)
                    paths[path[-1]] = min(longer, paths.get(path[-1], longer))
            following[node] = sorted(paths.values())[:MAX_NEXT]
            if all(pieces[number] for number in leaving[node]) and len(paths) <= MAX_NEXT:
                self.lattice[self.starts[node] - 1] = self.lattice[self.starts[node]]
                continue
            for cost, path in following[node]:
                add(self.starts[node] - 1, path[-1], 0, cost, path)
        self.chart = Chart(grammar, self.lattice)
        self._posteriors: list[float] = graph.posteriors().tolist() if self.arcs else []

    def words(self, path: Path) -> tuple[str, ...]:
        return tuple(word for number in path if (word := self.arcs[number].word) != EPSILON)

    def probability(self, path: Path) -> float:
        """Return the probability that a path of the graph runs over these arcs."""
        return self._posteriors[path[0]] * math.exp(sum(self.arcs[n].weight for n in path[1:]))

    def path_cost(self, path: Path) -> float:
        return sum(self.costs[number] for number in path)
