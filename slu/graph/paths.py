"""Kernels over the paths of an acyclic graph.

`arcs` has the rows source, target and label. Except in `push`, nodes are in topological order,
arcs are sorted by source, and the last node is the only final one.
"""

import numpy as np

from slu.graph.arrays import Floats, Ints
from slu.kernels import kernel


@kernel
def offsets(keys: Ints, count: int) -> Ints:
    """Return the index at which each key would start if `keys` were sorted."""
    first = np.zeros(count + 1, np.int32)
    for key in keys:
        first[key + 1] += 1
    for key in range(count):
        first[key + 1] += first[key]
    return first


@kernel
def grouped(keys: Ints, count: int) -> tuple[Ints, Ints]:
    """Return the keys' `offsets`, and their indices in stable order of key."""
    first = offsets(keys, count)
    free, order = first.copy(), np.empty(len(keys), np.int32)
    for index, key in enumerate(keys):
        order[free[key]] = index
        free[key] += 1
    return first, order


@kernel
def _topological(arcs: Ints, first: Ints, order: Ints) -> Ints:
    """Sort the nodes, leaving out those on or after a cycle. A valid order is kept."""
    nodes = len(first) - 1
    waiting, ordered = np.zeros(nodes, np.int32), True
    for arc in range(arcs.shape[1]):
        waiting[arcs[1, arc]] += 1
        ordered &= arcs[0, arc] < arcs[1, arc]
    queue, size = np.empty(nodes, np.int32), 0
    for node in range(nodes):
        if ordered or not waiting[node]:
            queue[size] = node
            size += 1
    head = size if ordered else 0
    while head < size:
        for arc in order[first[queue[head]] : first[queue[head] + 1]]:
            waiting[arcs[1, arc]] -= 1
            if not waiting[arcs[1, arc]]:
                queue[size] = arcs[1, arc]
                size += 1
        head += 1
    return queue[:size]


@kernel
def push(arcs: Ints, scores: Floats, start: int, final: int) -> tuple[Ints, Floats, bool]:
    """Push the weights, so that each node's sum to 1, and keep the arcs from `start` to `final`.

    The flag is false if there is a cycle.
    """
    nodes = max(start, final) + 1
    for arc in range(len(scores)):
        nodes = max(nodes, arcs[0, arc] + 1, arcs[1, arc] + 1)
    first, order = grouped(arcs[0], nodes)
    queue = _topological(arcs, first, order)
    if len(queue) < nodes:
        return arcs, scores, False
    ahead = np.full(nodes, -np.inf)
    ahead[final] = 0
    for node in queue[::-1]:
        if node != final:
            for arc in order[first[node] : first[node + 1]]:
                ahead[node] = np.logaddexp(ahead[node], scores[arc] + ahead[arcs[1, arc]])
            # Rounding is not pushed, so that a graph comes back from its file bit for bit.
            if abs(ahead[node]) < 1e-7:
                ahead[node] = 0
    number, kept = np.full(nodes, -1, np.int32), np.empty(len(scores), np.int32)
    number[start], size, count = 0, 0, 0
    for node in queue:
        if number[node] == 0:
            number[node] = count
            count += 1
            for arc in order[first[node] : first[node + 1]]:
                if node != final and scores[arc] + ahead[arcs[1, arc]] > -np.inf:
                    number[arcs[1, arc]], kept[size] = 0, arc
                    size += 1
    pushed, weights = np.empty((3, size), np.int32), np.empty(size)
    for index, arc in enumerate(kept[:size]):
        source, target = arcs[0, arc], arcs[1, arc]
        pushed[0, index], pushed[1, index] = number[source], number[target]
        pushed[2, index] = arcs[2, arc]
        weights[index] = scores[arc] + (ahead[target] - ahead[source])
    return pushed, weights, True


@kernel
def posteriors(arcs: Ints, weights: Floats, nodes: int) -> Floats:
    reached, found = np.zeros(nodes), np.empty(len(weights))
    reached[0] = 1
    for arc in range(len(weights)):
        found[arc] = reached[arcs[0, arc]] * np.exp(weights[arc])
        reached[arcs[1, arc]] += found[arc]
    return found


@kernel
def shortfalls(arcs: Ints, weights: Floats, nodes: int) -> Floats:
    """Return, for each arc, how far the best path through it is behind the best of all."""
    behind, ahead = np.full(nodes, -np.inf), np.full(nodes, -np.inf)
    behind[0] = ahead[-1] = 0
    for arc in range(len(weights)):
        behind[arcs[1, arc]] = max(behind[arcs[1, arc]], behind[arcs[0, arc]] + weights[arc])
    found = np.empty(len(weights))
    for arc in range(len(weights) - 1, -1, -1):
        rest = weights[arc] + ahead[arcs[1, arc]]
        ahead[arcs[0, arc]] = max(ahead[arcs[0, arc]], rest)
        found[arc] = behind[-1] - behind[arcs[0, arc]] - rest
    return found


@kernel
def longest(arcs: Ints, nodes: int) -> int:
    words = np.zeros(nodes, np.int64)
    for source, target, label in arcs.T:
        words[target] = max(words[target], words[source] + (label != 0))
    return int(words[-1])


@kernel
def oracle_errors(arcs: Ints, nodes: int, reference: Ints) -> int:
    """Return the least edit distance between `reference` and a path."""
    previous = np.full(nodes, 1 << 30, np.int32)
    for position in range(len(reference) + 1):
        current = previous + np.int32(1)
        current[0] = position
        for arc in range(arcs.shape[1]):
            source, target, label = arcs[0, arc], arcs[1, arc], arcs[2, arc]
            best = min(current[target], current[source] + (label != 0))
            if position and label:
                best = min(best, previous[source] + (label != reference[position - 1]))
            current[target] = best
        previous = current
    return int(previous[-1])
