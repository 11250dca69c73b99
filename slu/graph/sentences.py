"""The most probable sentences of a word graph, each summed over its paths.

An A* search over prefixes, which determinises only the part of the graph that it visits.
"""

import heapq

import numpy as np

from slu.graph.arrays import Floats, Ints, widen
from slu.graph.paths import offsets
from slu.kernels import kernel

# The exact search is exponential at worst, so only this many prefixes of each length are extended
# for each sentence that is asked for.
PREFIXES = 50
# Once it has read this many arcs, and so many times the graph's, it extends one prefix a length for
# each sentence, by its best few arcs. The probabilities are then of the paths that it followed.
_FREE_ARCS, _PASSES, _FEW_ARCS = 2_000_000, 4, 100
# Epsilons are not followed where they leave this little of a prefix's mass, in natural logs.
_NEGLIGIBLE = 40.0


@kernel
def _word_arcs(
    arcs: Ints, weights: Floats, first: Ints, mass: Floats, low: int, high: int
) -> tuple[list[tuple[int, float]], float]:
    """Follow epsilons from the log `mass` on the nodes `low` to `high`, and clear it.

    Returns each arc with a word that comes next, with its mass, and the mass that ends.
    """
    found, ended, node = [(0, 0.0)][:0], -np.inf, low
    least = mass[low : high + 1].max() - _NEGLIGIBLE
    while node <= high:
        if mass[node] > least:
            if node == len(mass) - 1:
                ended = mass[node]
            for arc in range(first[node], first[node + 1]):
                target, through = arcs[1, arc], mass[node] + weights[arc]
                if arcs[2, arc]:
                    found.append((arc, through))
                else:
                    mass[target], high = np.logaddexp(mass[target], through), max(high, target)
        mass[node] = -np.inf
        node += 1
    return found, ended


@kernel
def most_probable(
    arcs: Ints, weights: Floats, nodes: int, labels: int, count: int
) -> list[tuple[list[int], float]]:
    """Return up to `count` label sequences with their log probabilities, best first."""
    first, mass = offsets(arcs[0], nodes), np.full(nodes, -np.inf)
    # No sentence from a node on is more probable than its bound.
    bound, by_label = np.zeros(nodes), np.full(labels, -np.inf)
    budget, read = _FREE_ARCS + _PASSES * len(weights), 0
    for node in range(nodes - 2, -1, -1):
        if read < budget:
            mass[node] = 0
            following, bound[node] = _word_arcs(arcs, weights, first, mass, node, node)
        else:
            following = [(widen(arc), weights[arc]) for arc in range(first[node], first[node + 1])]
            bound[node] = -np.inf
        read += len(following)
        for arc, through in following:
            label = arcs[2, arc]
            by_label[label] = np.logaddexp(by_label[label], through + bound[arcs[1, arc]])
        # Past the budget, an epsilon adds its whole bound, which is looser.
        skipping, by_label[0] = by_label[0], -np.inf
        for arc, _ in following:
            bound[node], by_label[arcs[2, arc]] = max(bound[node], by_label[arcs[2, arc]]), -np.inf
        bound[node] = np.logaddexp(bound[node], skipping)

    # An extended prefix: its parent, last label, length, and the arcs that can follow it.
    prefixes = [(0, 0, 0, [(0, 0.0)])][:0]
    # The queue holds (cost, minus the parent, label): label 0 ends a sentence, and ties go deep.
    queue, extended = [(0.0, 1, -1)], np.zeros(nodes + 1, np.int64)
    found, read = [([0], 0.0)][:0], 0
    while queue and len(found) < count:
        cost, parent, last = heapq.heappop(queue)
        parent = -parent
        if last == 0:
            sentence = [0][:0]
            while parent > 0:
                sentence.append(prefixes[parent][1])
                parent = prefixes[parent][0]
            found.append((sentence[::-1], -cost))
            continue
        length = prefixes[parent][2] + 1 if last > 0 else 0
        extended[length] += 1
        if extended[length] > (PREFIXES if read < budget else 1) * count:
            continue
        low, high = nodes, 0
        if last < 0:
            mass[0] = low = 0
        else:
            for arc, through in prefixes[parent][3]:
                if arcs[2, arc] == last:
                    target = arcs[1, arc]
                    mass[target] = np.logaddexp(mass[target], through)
                    low, high = min(low, target), max(high, target)
        following, ended = _word_arcs(arcs, weights, first, mass, low, high)
        read += len(following)
        if read >= budget and len(following) > _FEW_ARCS:
            promise = np.array([through + bound[arcs[1, arc]] for arc, through in following])
            following = [following[k] for k in np.argsort(-promise)[:_FEW_ARCS]]
        if ended > -np.inf:
            heapq.heappush(queue, (-ended, -len(prefixes), 0))
        for arc, through in following:
            label = arcs[2, arc]
            by_label[label] = np.logaddexp(by_label[label], through + bound[arcs[1, arc]])
        for arc, _ in following:
            label = arcs[2, arc]
            if by_label[label] > -np.inf:
                heapq.heappush(queue, (-by_label[label], -len(prefixes), widen(label)))
                by_label[label] = -np.inf
        prefixes.append((parent, last, length, following))
    return found
