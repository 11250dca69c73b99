"""Value classes: each slot's spoken forms, and the search for them in a word graph."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from slu.concepts.counts import Counts
from slu.domain.elimination import Domain
from slu.domain.index import ValueIndex
from slu.graph.arrays import Floats, Ints, widen
from slu.kernels import kernel

# How many half-matched values are followed at one node, the best first.
MAX_PARTIAL = 512
# For each form that training heard, this many counts are shared among the listed ones.
_SMOOTHING = 4
# Hypotheses far down their lists give most of the forms, and almost none of the probability.
_LEAST_WEIGHT = 0.01
# Generated sentences have listed values alone, and real ones do not.
_LEAST_UNLISTED = 0.05


class Spellings(NamedTuple):
    """Strings as code points: string `n` is `letters[first[n]:first[n + 1]]`."""

    letters: Ints
    first: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Spellings":
        letters = np.frombuffer("".join(strings).encode("utf-32-le", "replace"), np.int32)
        return cls(letters, np.fromiter(accumulate(map(len, strings), initial=0), np.int32))


class Forms(NamedTuple):
    """Each form's match key, slot, value's number, and log P(form, value | slot)."""

    keys: Spellings
    slot: Ints
    number: Ints
    score: Floats


class FormTable(NamedTuple):
    """Forms sorted by match key, the value of each, and each value's number."""

    forms: Forms
    values: list[str]
    numbers: dict[str, int]

    @classmethod
    def of(cls, rows: Iterable[tuple[str, int, str, float]]) -> "FormTable":
        """Build the table from rows of match key, slot, value and score."""
        keys, slots, values, scores = list(zip(*sorted(rows), strict=True)) or [()] * 4
        numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
        forms = Forms(
            Spellings.of(keys),
            np.array(slots, np.int32),
            np.array([numbers[value] for value in values], np.int32),
            np.array(scores, np.float64),
        )
        return cls(forms, list(values), numbers)

    @classmethod
    def of_list(cls, index: ValueIndex) -> "FormTable":
        """Build the table of a request's own list, as slot 0. Its forms are equally likely."""
        score = -math.log(max(1, len(index.by_key)))
        return cls.of((key, 0, value, score) for key, value in index.by_key.items())


def plain(words: Iterable[str]) -> list[str]:
    """Remove the words' apostrophes, as a match key does."""
    return [word.replace("'", "") for word in words]


class Classes:
    """The forms of every slot, sorted by match key, and the value that each means.

    A closed slot also has the forms that training heard for its values. `unlisted` is the
    probability that a slot is said in none of its forms, and so by its core's bigram.
    """

    def __init__(self, counts: Counts, domain: Domain) -> None:
        observed: dict[str, dict[tuple[str, str], float]] = defaultdict(lambda: defaultdict(float))
        for name, words, value, weight in counts.forms:
            key = "".join(plain(words.split()))
            observed[name][key, domain.lookup(name, value) or value] += weight
        self.slots = list(dict.fromkeys(filter(None, (each.slot for each in counts.concepts))))
        self.unlisted: dict[str, float] = {}
        rows = []
        for number, name in enumerate(self.slots):
            listed = domain.indexes[name].by_key if name in domain.indexes else {}
            slot = domain.ontology.slots.get(name)
            closed = bool(slot and slot.closed and listed)
            forms = {
                (key, value): weight
                for (key, value), weight in observed[name].items()
                if listed.get(key) == value
                or (closed and weight >= _LEAST_WEIGHT and domain.lookup(name, value))
            }
            # Good-Turing: forms that were heard once stand for those that were never heard.
            pruned = counts.pruned_forms.get(name, 0)
            stray = pruned + sum(
                weight
                for (key, value), weight in observed[name].items()
                if listed.get(key) != value and (weight <= 1 or not closed)
            )
            unlisted = (stray + 0.5) / (sum(observed[name].values()) + pruned + 1) if listed else 1
            self.unlisted[name] = unlisted = max(unlisted, _LEAST_UNLISTED)
            reserved = _SMOOTHING * max(1, sum(min(1, weight) for weight in forms.values()))
            total = sum(forms.values()) + reserved
            for form in listed.items():
                forms[form] = forms.get(form, 0) + reserved / len(listed)
            rows += [
                (key, number, value, math.log((1 - unlisted) * weight / total))
                for (key, value), weight in forms.items()
            ]
        self.packed = FormTable.of(rows)


@kernel
def _narrow(keys: Spellings, low: int, high: int, depth: int, word: Ints) -> tuple[int, int]:
    """Narrow a range of keys that agree up to `depth` to those that continue with `word`."""
    for offset, letter in enumerate(word):
        for wanted in (letter + 0, letter + 1):
            left, right = low, high
            while left < right:
                middle = (left + right) // 2
                at = keys.first[middle] + depth + offset
                if at >= keys.first[middle + 1] or keys.letters[at] < wanted:
                    left = middle + 1
                else:
                    right = middle
            low, high = (left, high) if wanted == letter else (low, left)
        if low == high:
            break
    return low, high


@kernel
def find_values(
    arcs: Ints,
    weights: Floats,
    entering: Ints,
    order: Ints,
    words: Spellings,
    rarity: Floats,
    forms: Forms,
    part_slot: Ints,
    named: Ints,
) -> tuple[Ints, Ints, Floats, Ints]:
    """Find each stretch of the graph that spells a form, once for each part with its slot.

    Returns rows of source, target, part, form and trail; where each target's rows start; each row's
    terms (its best path's weight, its labels' summed `rarity`, its form's score, and whether its
    value is `named`); and the trails, whose rows are a label and the trail before it, or -1.
    """
    keys, key_slot, numbers, form_scores = forms
    nodes, labels = len(entering) - 1, len(words.first) - 1
    opening = [(0, 0)]
    for label in range(1, labels):
        word = words.letters[words.first[label] : words.first[label + 1]]
        opening.append(_narrow(keys, 0, len(key_slot), 0, word))
    # A match so far: minus its weight, rarity, source, range of keys, letters, label, and trail.
    matches, first = [(0.0, 0.0, 0, 0, 0, 0, 0, 0)][:0], np.zeros(nodes + 1, np.int64)
    rows, scores = [(0, 0, 0, 0, 0)][:0], [(0.0, 0.0)][:0]
    closing = np.zeros(nodes + 1, np.int32)
    found = matches[:0]
    for node in range(nodes):
        first[node], closing[node] = len(matches), len(rows)
        found.clear()
        for arc in order[entering[node] : entering[node + 1]]:
            source, label = widen(arcs[0, arc]), widen(arcs[2, arc])
            word = words.letters[words.first[label] : words.first[label + 1]]
            low, high = opening[label]
            if low < high:
                found.append(
                    (-weights[arc], rarity[label], source, low, high, len(word), label, -1)
                )
            for trail in range(first[source], first[source + 1]):
                cost, rare, start, low, high, depth, _, _ = matches[trail]
                if keys.first[high] - keys.first[high - 1] > depth:
                    low, high = _narrow(keys, low, high, depth, word)
                    if low < high:
                        cost, rare = cost - weights[arc], rare + rarity[label]
                        found.append(
                            (cost, rare, start, low, high, depth + len(word), label, trail)
                        )
        if not found:
            continue
        for index in np.argsort(np.array([each[0] for each in found]), kind="mergesort"):
            cost, rare, start, low, high, depth, label, _ = found[index]
            fresh = len(matches) - first[node] < MAX_PARTIAL
            for other in range(first[node], len(matches) if fresh else 0):
                alike = matches[other][1:6] == (rare, start, low, high, depth)
                fresh &= not alike or (matches[other][6] == 0) != (label == 0)
            if not fresh:
                continue
            # A value ends with a word, so that no path is counted twice.
            while label and low < high and keys.first[low + 1] - keys.first[low] == depth:
                for part in range(len(part_slot)):
                    if part_slot[part] == key_slot[low]:
                        rows.append((start, node, part, low, len(matches)))
                        scores.append((-cost, rare))
                low += 1
            matches.append(found[index])
    closing[nodes] = len(rows)
    table, trails = np.empty((len(rows), 5), np.int32), np.empty((len(matches), 2), np.int32)
    terms, known = np.empty((len(rows), 4)), list(named)
    for index, row in enumerate(rows):
        terms[index, 0], terms[index, 1] = scores[index]
        terms[index, 2], terms[index, 3] = form_scores[row[3]], numbers[row[3]] in known
        for column in range(5):
            table[index, column] = row[column]
    for index, match in enumerate(matches):
        trails[index, 0], trails[index, 1] = match[6], match[7]
    return table, closing, terms, trails
