"""Listed values that are spelt out in a word graph, whole or in part.

The grammar turns the graph into a lattice of characters. Pairs of neighbouring characters pick a
shortlist from the list, and each value on it is aligned with its best stretch of the lattice.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from slu.graph.wordgraph import EPSILON, WordGraph
from slu.kernels import kernel
from slu.values.chart import Path
from slu.values.grammar import load_grammar
from slu.values.lattice import GraphLattice, listed_alikes
from slu.values.letters import can_be_spelt
from slu.values.lexer import ANY, WORD, plain

type Ints = NDArray[np.int32]
type Floats = NDArray[np.float32]

MAX_CHARACTERS = 64
SHORTLIST = 120

# The symbol of an arc that passes over a word.
_SKIP = -1
_SHARPNESS = 0.15
_USUAL_PAIR = 0.45
_LEAST_SCORE = 0.01
_WORDS = regex.compile(r"[\p{L}\p{M}\p{Nd}]+")


class Prices(NamedTuple):
    """What each step of an alignment costs, as a negative log weight."""

    # What each aligned character earns, so that a longer match beats a shorter one.
    gain: float = 1.2
    replaced: float = 4.0
    confused: float = 2.2
    extra: float = 2.5
    missing: float = 2.4
    # A character that is missing at the end of the value.
    cut_short: float = 0.4
    # A word that the value leaves unexplained, and each of its letters.
    skipped_word: float = 1.6
    skipped_letter: float = 0.3
    # A word that is read as its letters, and each of those after the first.
    word: float = 0.5
    in_word: float = 0.2
    graph_scale: float = 1.5


PRICES = Prices()


class SpeltValue(NamedTuple):
    """A listed value, and the words between two nodes of a graph that spell it best.

    `cost` prices sound-alikes and edits, and is 0 for a value that is spelt exactly. `score` ranks:
    it is how much better the whole graph is explained with this value than with none.
    """

    value: str
    start: int
    end: int
    words: tuple[str, ...]
    probability: float
    cost: float
    score: float
    form: str


class _Characters(NamedTuple):
    """A lattice whose arcs are sorted so that all into a node come before any out of it.

    `entry` and `exit` price the words before and after a node, which a value leaves unexplained.
    """

    source: Ints
    target: Ints
    symbol: Ints
    cost: Floats
    entry: Floats
    exit: Floats


@kernel
def _pair_weights(lattice: _Characters, likeness: Floats) -> Floats:
    """Return, for each pair of symbols, how well the lattice has one just before the other."""
    size = len(likeness)
    last = np.zeros((len(lattice.entry), size), np.float32)
    pairs, spent = np.zeros((size, size), np.float32), np.zeros(len(last), np.float32)
    for arc in range(len(lattice.source)):
        before, after = last[lattice.source[arc]], last[lattice.target[arc]]
        source, symbol = lattice.source[arc], lattice.symbol[arc]
        # Every letter of a word bears the cost of the whole word so far.
        cost = lattice.cost[arc] + (0 if lattice.entry[source] < np.inf else spent[source])
        spent[lattice.target[arc]], weight = cost, np.exp(-_SHARPNESS * cost)
        for one in range(size):
            after[one] = max(after[one], 0.5 * before[one])
        for other in range(size if symbol != _SKIP else 0):
            here = weight * likeness[symbol, other]
            if here > 0:
                after[other] = max(after[other], here)
                for one in range(size):
                    pairs[one, other] = max(pairs[one, other], (0.3 + before[one]) * here)
    return pairs


@kernel
def _overlaps(pairs: Floats, symbols: Ints, first: Ints) -> Floats:
    """Score each form twice: by the pairs of its best start, and by the mean of all its pairs."""
    found = np.zeros((2, len(first) - 1), np.float32)
    for form in range(len(first) - 1):
        total, before = 0.0, symbols[first[form]]
        for at in range(first[form] + 1, first[form + 1]):
            total += pairs[before, symbols[at]] - _USUAL_PAIR
            found[0, form], before = max(found[0, form], total), symbols[at]
        found[0, form] += 0.3 * total
        found[1, form] = total / (first[form + 1] - first[form])
    return found


@kernel
def _align(
    lattice: _Characters, form: Ints, prices: Prices, pricing: Floats, table: Floats, back: Ints
) -> tuple[float, int, int]:
    """Return the least cost less gain of a form, with the node and the position at which it ends.

    `back` gets the arc into each cell, times two and plus one if it read a character of the form.
    A cell that starts the alignment has -1.
    """
    size = len(form)
    for node in range(len(lattice.entry)):
        for at in range(size + 1):
            table[node, at], back[node, at] = lattice.entry[node] + at * prices.missing, -1
    for arc in range(len(lattice.source)):
        before, after = table[lattice.source[arc]], table[lattice.target[arc]]
        steps, symbol = back[lattice.target[arc]], lattice.symbol[arc]
        passed = lattice.cost[arc] + (prices.extra if symbol != _SKIP else 0)
        reach = np.inf
        for at in range(size + 1):
            if before[at] + passed < after[at]:
                after[at], steps[at] = before[at] + passed, 2 * arc
            if at and symbol != _SKIP:
                read = reach + lattice.cost[arc] + pricing[symbol, form[at - 1]] - prices.gain
                if read < after[at]:
                    after[at], steps[at] = read, 2 * arc + 1
            reach = min(before[at], reach + prices.missing)
    best = np.inf, 0, 0
    for node in range(len(lattice.exit)):
        for at in range(1, size + 1 if lattice.exit[node] < np.inf else 0):
            total = table[node, at] + (size - at) * prices.cut_short + lattice.exit[node]
            if total < best[0]:
                best = total, node, at
    return best


@kernel
def _totals(
    lattice: _Characters, symbols: Ints, first: Ints, forms: Ints, prices: Prices, pricing: Floats
) -> Floats:
    table = np.empty((len(lattice.entry), MAX_CHARACTERS + 1), np.float32)
    back, totals = np.empty(table.shape, np.int32), np.empty(len(forms), np.float32)
    for number, form in enumerate(forms):
        characters = symbols[first[form] : first[form + 1]]
        totals[number] = _align(lattice, characters, prices, pricing, table, back)[0]
    return totals


class SpellingIndex:
    def __init__(self, forms: Mapping[str, str], language: str, prices: Prices = PRICES) -> None:
        """`forms` maps each written form to its value, as `Slot.forms` gives them."""
        self._grammar, self._prices = load_grammar(language), prices
        spelt = {
            form: key
            for form in forms
            if can_be_spelt(form)
            and 0 < len(key := "".join(_WORDS.findall(plain(form))).upper()) <= MAX_CHARACTERS
        }
        self._forms, self._values = list(spelt), [forms[form] for form in spelt]
        characters = "".join(spelt.values())
        confusable = self._grammar.confusable
        self._numbers = {
            each: n for n, each in enumerate(sorted({*characters, *"".join(confusable)}))
        }
        self._symbols = np.array([self._numbers[each] for each in characters], np.int32)
        self._first = np.cumsum([0, *map(len, spelt.values())], dtype=np.int32)
        # The last symbol stands for every character that the list lacks.
        self._pricing = np.full((len(self._numbers) + 1,) * 2, prices.replaced, np.float32)
        for group in confusable:
            members = [self._numbers[each] for each in group]
            self._pricing[np.ix_(members, members)] = prices.confused
        np.fill_diagonal(self._pricing, 0)
        self._likeness = np.where(self._pricing < prices.replaced, 0.5, 0).astype(np.float32)
        np.fill_diagonal(self._likeness, 1)

    def _characters(self, lattice: GraphLattice) -> tuple[_Characters, list[Path]]:
        """Return the lattice of characters, and the graph's arcs under each of its arcs."""
        prices = self._prices
        skips = [
            cost + (word != EPSILON) * prices.skipped_word + len(word) * prices.skipped_letter
            for (_, _, word, _), cost in zip(lattice.arcs, lattice.costs, strict=True)
        ]
        others = [math.inf] * (len(lattice.starts) - 1)
        before, after = [0.0, *others], [*others, 0.0]
        for (source, target, _, _), cost in zip(lattice.arcs, skips, strict=True):
            before[target] = min(before[target], before[source] + cost)
        for (source, target, _, _), cost in zip(lattice.arcs[::-1], skips[::-1], strict=True):
            after[source] = min(after[source], after[target] + cost)
        nodes = [
            node for node in range(len(lattice.lattice)) if node - 1 not in lattice.graph_nodes
        ]
        number, size = {node: n for n, node in enumerate(nodes)}, len(nodes)
        rows, paths = [], []
        for node in nodes:
            for end, _, _, path in lattice.lattice[node].get(ANY, ()):
                cost = sum(skips[arc] for arc in path) if path else prices.skipped_word
                rows.append((number[node], number[end], _SKIP, cost))
                paths.append(path)
            runs = lattice.lattice[node].get(WORD, ())
            for end, characters, cost, path in (
                *lattice.chart.matches("spelling", node),
                *((end, run, cost + prices.word, path) for end, run, cost, path in runs if run[1:]),
            ):
                source = number[node]
                for position, each in enumerate(characters, 1):
                    is_last = position == len(characters)
                    target, size = (number[end], size) if is_last else (size, size + 1)
                    symbol = self._numbers.get(each, len(self._numbers))
                    rows.append((source, target, symbol, cost))
                    paths.append(path)
                    source, cost, path = target, prices.in_word * each.isalpha(), ()
        ends = np.full((2, size), np.inf, np.float32)
        for node, graph_node in lattice.graph_nodes.items():
            ends[:, number[node]] = before[graph_node], after[graph_node]
        table = np.array(rows, np.float32).reshape(-1, 4).T
        source, target, symbol = table[:3].astype(np.int32, order="C")
        return _Characters(source, target, symbol, table[3].copy(), ends[0], ends[1]), paths

    def search(self, graph: WordGraph, count: int = 5) -> list[SpeltValue]:
        """Return the values that the graph spells best, by falling score, which is above 0."""
        if not self._values:
            return []
        prices, alikes = self._prices, listed_alikes(self._grammar)
        lattice = GraphLattice(graph, self._grammar, alikes, prices.graph_scale)
        characters, paths = self._characters(lattice)
        overlaps = _overlaps(_pair_weights(characters, self._likeness), self._symbols, self._first)
        kept = min(max(SHORTLIST, count), len(self._values))
        forms = np.unique(np.argpartition(-overlaps, kept - 1)[:, :kept]).astype(np.int32)
        totals = _totals(characters, self._symbols, self._first, forms, prices, self._pricing)
        found: dict[str, SpeltValue] = {}
        for rank in np.argsort(totals, kind="stable"):
            if len(found) == count or totals[rank] >= characters.exit[0] - _LEAST_SCORE:
                break
            if (value := self._values[forms[rank]]) not in found:
                found[value] = self._trace(int(forms[rank]), lattice, characters, paths)
        return list(found.values())

    def _trace(
        self, form: int, lattice: GraphLattice, characters: _Characters, paths: list[Path]
    ) -> SpeltValue:
        """Align one form again, and follow the alignment back to the graph's arcs."""
        symbols, prices = self._symbols[self._first[form] : self._first[form + 1]], self._prices
        table = np.empty((len(characters.entry), len(symbols) + 1), np.float32)
        back = np.empty(table.shape, np.int32)
        total, node, at = _align(characters, symbols, prices, self._pricing, table, back)
        path: Path = ()
        outside = float(characters.exit[node])
        while back[node, at] >= 0:
            arc, has_read = divmod(int(back[node, at]), 2)
            node, path = int(characters.source[arc]), paths[arc] + path
            if has_read:
                at = int(np.argmin(table[node, :at] - prices.missing * np.arange(at)))
                outside -= prices.gain
        outside += float(characters.entry[node]) + lattice.path_cost(path)
        cost, score = max(0.0, round(total - outside, 4)), float(characters.exit[0]) - total
        while not lattice.words(path[:1]):
            path = path[1:]
        place = lattice.arcs[path[0]].source, lattice.arcs[path[-1]].target
        words, probability = lattice.words(path), lattice.probability(path)
        value, written = self._values[form], self._forms[form]
        return SpeltValue(value, *place, words, probability, cost, score, written)
