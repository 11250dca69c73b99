"""The stretches of a word graph that a slot's class explains: listed forms, and typed phrases."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from slu.graph.arrays import Floats, Ints
from slu.graph.wordgraph import WordGraph
from slu.values.search import ValueSpan

# In nats, a typed phrase costs this much and this much more for each word, beside its grammar's
# cost. A word costs less than in any bigram, so that a phrase is read whole.
_PHRASE_COST, _WORD_COST = 2.0, 1.0
_LEAST_PROBABILITY = 1e-300


class Stretches(NamedTuple):
    """The four arrays of `find_values`, and the value of each row's form."""

    table: Ints
    closing: Ints
    terms: Floats
    trails: Ints
    values: dict[int, str]


def _closing(table: Ints, nodes: int) -> Ints:
    return np.searchsorted(table[:, 1], np.arange(nodes + 1)).astype(np.int32)


def typed_stretches(
    found: Iterable[tuple[ValueSpan, Sequence[int]]], graph: WordGraph, rarity: Floats
) -> Stretches:
    """Lay out typed spans, each with the parts that may take it. `rarity` is by label."""
    labels = {word: label for label, word in enumerate(graph.words)}
    passing = np.bincount(graph.arcs[0], graph.posteriors(), graph.nodes)
    rows, terms, trails, forms = [], [], list[tuple[int, int]](), dict[str, int]()
    for span, parts in sorted(found, key=lambda each: each[0].end):
        own = [labels[word] for word in span.words]
        for position, label in enumerate(own):
            trails.append((label, len(trails) - 1 if position else -1))
        share = span.probability / max(passing[span.start], _LEAST_PROBABILITY)
        weight = math.log(max(share, _LEAST_PROBABILITY))
        score = -_PHRASE_COST - _WORD_COST * len(own) - span.cost
        form = forms.setdefault(span.value if span.readings else "", len(forms))
        for part in parts:
            rows.append((span.start, span.end, part, form, len(trails) - 1))
            terms.append((weight, rarity[own].sum(), score, 0.0))
    table = np.array(rows, np.int32).reshape(-1, 5)
    return Stretches(
        table,
        _closing(table, graph.nodes),
        np.array(terms, np.float64).reshape(-1, 4),
        np.array(trails, np.int32).reshape(-1, 2),
        dict(enumerate(forms)),
    )


def merged(one: Stretches, other: Stretches) -> Stretches:
    """Join two searches of one graph, and keep the rows in the order of their last nodes."""
    if not len(other.table):
        return one
    forms, trails = max(one.values, default=-1) + 1, other.trails.copy()
    trails[trails[:, 1] >= 0, 1] += len(one.trails)
    moved = other.table + np.array([0, 0, 0, forms, len(one.trails)], np.int32)
    table = np.concatenate([one.table, moved])
    order = np.argsort(table[:, 1], kind="stable")
    return Stretches(
        table[order],
        one.closing + other.closing,
        np.concatenate([one.terms, other.terms])[order],
        np.concatenate([one.trails, trails]),
        one.values | {forms + form: value for form, value in other.values.items()},
    )
