"""A trie of symbol sequences in flat arrays, searched by edit distance.

Nodes are in depth-first order, so a search is one scan that jumps over hopeless subtrees.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slu.kernels import kernel

type Ints = NDArray[np.int32]
type Costs = NDArray[np.float32]


class Trie(NamedTuple):
    """`entries[first[n]:first[n + 1]]` are the sequences that end at node `n`."""

    symbol: Ints
    depth: Ints
    after: Ints
    shortest: Ints
    longest: Ints
    first: Ints
    entries: Ints

    def is_sound(self, symbols: int, entries: int) -> bool:
        """Check that a search stays inside the arrays, which the compiled code does not."""
        size = len(self.symbol)
        shapes = [array.shape for array in self[:-1]]
        if not size or shapes != [(size,)] * 5 + [(size + 1,)] or self.entries.ndim != 1:
            return False
        ranges: list[tuple[NDArray[np.number], int, int]] = [
            (self.symbol[1:], 0, symbols),
            (self.depth[1:], 1, self.longest[0] + 1),
            (self.longest[:1], 0, size),
            (self.after - np.arange(size, dtype=np.int32), 1, size + 1),
            (self.entries, 0, entries),
        ]
        return all(array.dtype == np.int32 for array in self) and all(
            not len(array) or low <= array.min() <= array.max() < high
            for array, low, high in ranges
        )


def build(sequences: Sequence[Sequence[int]]) -> Trie:
    order = sorted(range(len(sequences)), key=sequences.__getitem__)  # type: ignore[arg-type]
    flat = np.fromiter(chain.from_iterable(sequences[i] for i in order), np.int32)
    lengths = np.array([len(sequences[i]) for i in order], np.int32)
    return Trie(*_build(flat, lengths), entries=np.array(order, np.int32))


@kernel
def _build(flat: Ints, lengths: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints, Ints]:
    symbol, depth, after, shortest, longest, first = np.zeros((6, len(flat) + 2), np.int32)
    path = np.zeros(len(flat) + 1, np.int32)
    nodes, height, offset = 1, 0, 0
    after[0] = nodes
    for entry, length in enumerate(lengths):
        shared = 0
        while shared < min(height, length) and symbol[path[shared + 1]] == flat[offset + shared]:
            shared += 1
        for level in range(shared, length):
            path[level + 1] = nodes
            symbol[nodes], depth[nodes] = flat[offset + level], level + 1
            shortest[nodes], first[nodes] = length, entry
            nodes += 1
        for node in path[: length + 1]:
            after[node] = nodes
            shortest[node] = min(shortest[node], length)
            longest[node] = max(longest[node], length)
        height, offset = length, offset + length
    first[nodes] = len(lengths)
    return (
        symbol[:nodes].copy(),
        depth[:nodes].copy(),
        after[:nodes].copy(),
        shortest[:nodes].copy(),
        longest[:nodes].copy(),
        first[: nodes + 1].copy(),
    )


def nearest(
    trie: Trie, cost: Costs, limit: float, excluded: Sequence[int] = ()
) -> tuple[float, list[int]]:
    """Return the least edit distance up to `limit`, and all entries at that distance.

    `cost[symbol, position]` prices a substitution. Insertions and deletions cost 1.
    """
    return _nearest(trie, cost, limit, np.array(excluded, np.int32))


@kernel
def _nearest(trie: Trie, cost: Costs, limit: float, excluded: Ints) -> tuple[float, list[int]]:
    size = cost.shape[1]
    rows = np.empty((trie.longest[0] + 1, size + 2), np.float32)
    rows[0] = np.arange(size + 2)
    found, skipped = [0 for _ in range(0)], list(excluded)
    # Most queries are close to a value, and a tight bound makes the scan short.
    tried, best = -1.0, 0.0
    while not found and tried < limit:
        tried = best = min(limit, max(0.5, tried + 1, tried * 1.5))
        # A cell that is further than `band` from the diagonal costs more than the bound.
        node, band = 1, int(best)
        while node < len(trie.symbol):
            level, symbol = trie.depth[node], trie.symbol[node]
            least, most = trie.shortest[node] - level, trie.longest[node] - level
            first, last = max(1, level - band), min(size, level + band)
            bound = float(level + max(0, least - size, size - most))
            if first <= last:
                cell = rows[level, first - 1] = np.float32(level)
                for j in range(first, last + 1):
                    cell = min(rows[level - 1, j], cell) + np.float32(1)
                    cell = min(cell, rows[level - 1, j - 1] + cost[symbol, j - 1])
                    rows[level, j] = cell
                    rest = max(0, least - (size - j), size - j - most)
                    bound = min(bound, np.float64(cell) + rest)
                rows[level, last + 1] = np.inf
            if bound > best:
                node = trie.after[node]
                continue
            distance = rows[level, size]
            if least == 0 and last == size and distance <= best:
                for entry in trie.entries[trie.first[node] : trie.first[node + 1]]:
                    if entry in skipped:
                        continue
                    if distance < best:
                        best = distance
                        found.clear()
                    found.append(int(entry))
            node += 1
    return best, found


@kernel
def occurrences(trie: Trie, cost: Costs, is_edge: NDArray[np.bool_], rate: float) -> Costs:
    """Find the entries between two token edges of a query, with at most `rate` edits a symbol.

    Returns the rows (entry, start, end, distance, length) of each entry's closest occurrences. A
    prefix that is already well past that rate is given up.
    """
    size = cost.shape[1]
    rows = np.empty((trie.longest[0] + 1, size + 1), np.float32)
    starts = np.empty((trie.longest[0] + 1, size + 1), np.int32)
    for j in range(size + 1):
        starts[0, j] = j if is_edge[j] else starts[0, j - 1]
        rows[0, j] = j - starts[0, j]
    found = [(0.0, 0.0, 0.0, 0.0, 0.0) for _ in range(0)]
    node = 1
    while node < len(trie.symbol):
        level = trie.depth[node]
        above, row, prices = rows[level - 1], rows[level], cost[trie.symbol[node]]
        before, start = starts[level - 1], starts[level]
        row[0], start[0] = level, 0
        least = closest = np.float32(level)
        for j in range(1, size + 1):
            best, origin = above[j - 1] + prices[j - 1], before[j - 1]
            if above[j] + 1 < best:
                best, origin = above[j] + np.float32(1), before[j]
            if row[j - 1] + 1 < best:
                best, origin = row[j - 1] + np.float32(1), start[j - 1]
            row[j], start[j] = best, origin
            least = min(least, best)
            if is_edge[j]:
                closest = min(closest, best)
        if least > min(rate * trie.longest[node], 1 + 0.8 * rate * level):
            node = trie.after[node]
            continue
        if closest <= rate * level:
            for entry in trie.entries[trie.first[node] : trie.first[node + 1]]:
                for j in range(1, size + 1):
                    if is_edge[j] and row[j] == closest and start[j] < j:
                        place = float(entry), float(start[j]), float(j)
                        found.append((*place, np.float64(closest), float(level)))
        node += 1
    table = np.empty((len(found), 5), np.float32)
    for number, each in enumerate(found):
        table[number] = each
    return table
