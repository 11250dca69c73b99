"""The word graph composed with the automata, swept forwards and backwards.

A state is a node, a history and a part. The history is the label of the last word, or 0 before a
part's first word. An epsilon arc carries every history on, and a part ends on a word, so each
reading has one path. Probabilities are scaled at each node, whose log factor is `level`.
"""

from typing import NamedTuple

import numpy as np

from slu.concepts.automata import WordModels
from slu.graph.arrays import Floats, Ints, widen
from slu.kernels import fast_kernel, kernel

_UNREACHED = -1e300


class Layout(NamedTuple):
    """The arrays of one graph that a sweep needs, which do not depend on the scales.

    The arcs into node `n` are `order[entering[n]:entering[n + 1]]`, its histories are
    `history[rows[n]:rows[n + 1]]`, and the values that end there `values[closing[n]:closing[n+1]]`.
    `symbol` gives each label's row in the word models.
    """

    arcs: Ints
    entering: Ints
    order: Ints
    rows: Ints
    history: Ints
    symbol: Ints
    values: Ints
    closing: Ints


# `inside`, by row and part; `ended`, by node and part, for the parts that end there; and `level`.
# A kernel returns a plain tuple several times as fast as a named one.
type Sweep = tuple[Floats, Floats, Floats]


@kernel
def histories(arcs: Ints, entering: Ints, order: Ints, labels: int, most: int) -> tuple[Ints, Ints]:
    """Return a layout's `rows` and `history`, stopping once there are more than `most`."""
    nodes = len(entering) - 1
    rows, history = np.zeros(nodes + 1, np.int32), [np.int32(0)][:0]
    last_at = np.full(labels, -1, np.int32)
    for node in range(nodes):
        history.append(np.int32(0))
        last_at[0] = node
        for arc in order[entering[node] : entering[node + 1]]:
            source, label = arcs[0, arc], arcs[2, arc]
            for row in range(rows[source], rows[source] + 1 if label else rows[source + 1]):
                arriving = label if label else history[row]
                if last_at[arriving] != node:
                    last_at[arriving] = node
                    history.append(arriving)
        rows[node + 1] = len(history)
        if len(history) > most:
            break
    return rows, np.array(history, np.int32)


@kernel
def seen_pairs(first: Ints, words: Ints, earlier: int, word: int) -> tuple[int, int]:
    """Return the range of the models' seen pairs that are these two words."""
    low, high = widen(first[earlier]), widen(first[earlier + 1])
    end = high
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if words[middle] < word else (low, middle)
    while high < end and words[high] == word:
        high += 1
    return low, high


@kernel
def _add(one: float, other: float, best: bool) -> float:
    return max(one, other) if best else one + other


@fast_kernel
def forward(
    layout: Layout,
    weights: Floats,
    value_weights: Floats,
    models: WordModels,
    transitions: Floats,
    origin: int,
    best: bool,
) -> Sweep:
    """Sweep forwards from `origin`, summing over paths or keeping the best.

    The last row of `transitions` starts a path.
    """
    arcs, entering, order, rows, history, symbol, values, closing = layout
    unigram, backoff, ending, first, seen_word, seen_part, seen, gain = models
    nodes, parts, direct = len(rows) - 1, len(transitions), seen if best else gain
    inside, ended = np.zeros((len(history), parts)), np.zeros((nodes, parts))
    backed_off, arriving = np.zeros((nodes, parts)), np.empty(parts)
    level, row_of = np.full(nodes, _UNREACHED), np.empty(len(symbol), np.int32)
    for node in range(origin, nodes):
        for row in range(rows[node], rows[node + 1]):
            row_of[history[row]] = row
        entry, top = rows[node], _UNREACHED
        for index in range(entering[node], entering[node + 1]):
            top = max(top, level[arcs[0, order[index]]] + weights[order[index]])
        for value in range(closing[node], closing[node + 1]):
            top = max(top, level[values[value, 0]] + value_weights[value])
        for index in range(entering[node], entering[node + 1]):
            source, label = arcs[0, order[index]], arcs[2, order[index]]
            factor, word = np.exp(level[source] + weights[order[index]] - top), symbol[label]
            if not label:
                for row in range(rows[source], rows[source + 1]):
                    into = row_of[history[row]]
                    for k in range(parts):
                        inside[into, k] = _add(inside[into, k], factor * inside[row, k], best)
                continue
            for k in range(parts):
                arriving[k] = backed_off[source, k] * unigram[word, k]
            for row in range(rows[source], rows[source + 1]):
                low, high = seen_pairs(first, seen_word, symbol[history[row]], word)
                for pair in range(low, high):
                    k = seen_part[pair]
                    arriving[k] = _add(arriving[k], inside[row, k] * direct[pair], best)
            into = row_of[label]
            for k in range(parts):
                inside[into, k] = _add(inside[into, k], factor * arriving[k], best)
            for k in range(parts):
                ended[node, k] = _add(ended[node, k], factor * arriving[k] * ending[word, k], best)
        for value in range(closing[node], closing[node + 1]):
            source, k = values[value, 0], values[value, 2]
            factor = np.exp(level[source] + value_weights[value] - top)
            ended[node, k] = _add(ended[node, k], factor * inside[rows[source], k], best)
        if node == origin:
            top = 0.0
            for k in range(parts):
                inside[entry, k] = transitions[parts - 1, k]
        for earlier in range(parts):
            factor = ended[node, earlier]
            if factor > 0:
                for k in range(parts):
                    inside[entry, k] = _add(
                        inside[entry, k], factor * transitions[earlier, k], best
                    )
        peak = 0.0
        for row in range(entry, rows[node + 1]):
            for k in range(parts):
                peak = max(peak, inside[row, k])
        if peak < 1e-300:
            continue
        level[node], factor = top + np.log(peak), 1 / peak
        for k in range(parts):
            ended[node, k] *= factor
        for row in range(entry, rows[node + 1]):
            word = symbol[history[row]]
            for k in range(parts):
                inside[row, k] *= factor
            for k in range(parts):
                held = inside[row, k] * backoff[word, k]
                backed_off[node, k] = _add(backed_off[node, k], held, best)
    return inside, ended, level


@fast_kernel
def backward(
    layout: Layout,
    weights: Floats,
    value_weights: Floats,
    models: WordModels,
    transitions: Floats,
    sweep: Sweep,
) -> tuple[Floats, Floats, Floats]:
    """Return the expected uses of each part and value, and the score after each part's end."""
    arcs, entering, order, rows, history, symbol, values, closing = layout
    unigram, backoff, ending, first, seen_word, seen_part, _, gain = models
    inside, ended, level = sweep
    nodes, parts = len(rows) - 1, len(transitions)
    ahead, after = np.zeros((len(history), parts)), np.zeros((nodes, parts))
    backed_off, leaving = np.zeros((nodes, parts)), np.empty(parts)
    uses, value_uses = np.zeros(parts), np.zeros(len(values))
    row_of = np.empty(len(symbol), np.int32)
    ahead[rows[nodes - 1], parts - 1] = 1 / max(1e-300, inside[rows[nodes - 1], parts - 1])
    for node in range(nodes - 1, -1, -1):
        if level[node] == _UNREACHED:
            continue
        for row in range(rows[node], rows[node + 1]):
            row_of[history[row]], word = row, symbol[history[row]]
            for k in range(parts):
                ahead[row, k] += backed_off[node, k] * backoff[word, k]
        for earlier in range(parts):
            total, entry = 0.0, rows[node]
            for k in range(parts):
                total += transitions[earlier, k] * ahead[entry, k]
            after[node, earlier] = total
            uses[earlier] += ended[node, earlier] * total
        for value in range(closing[node], closing[node + 1]):
            source, k = values[value, 0], values[value, 2]
            rest = np.exp(level[source] + value_weights[value] - level[node]) * after[node, k]
            ahead[rows[source], k] += rest
            value_uses[value] = inside[rows[source], k] * rest
        for index in range(entering[node], entering[node + 1]):
            source, label = arcs[0, order[index]], arcs[2, order[index]]
            factor = np.exp(level[source] + weights[order[index]] - level[node])
            if not label:
                for row in range(rows[source], rows[source + 1]):
                    into = row_of[history[row]]
                    for k in range(parts):
                        ahead[row, k] += factor * ahead[into, k]
                continue
            word, into = symbol[label], row_of[label]
            for k in range(parts):
                leaving[k] = factor * (ahead[into, k] + after[node, k] * ending[word, k])
            for k in range(parts):
                backed_off[source, k] += leaving[k] * unigram[word, k]
            for row in range(rows[source], rows[source + 1]):
                low, high = seen_pairs(first, seen_word, symbol[history[row]], word)
                for pair in range(low, high):
                    ahead[row, seen_part[pair]] += leaving[seen_part[pair]] * gain[pair]
    return uses, value_uses, after
