"""Progressive multiple alignment in the manner of ClustalW, and the graph that it gives.

Sentence `s` is `tokens[first[s]:first[s + 1]]`. Label 0 is the gap, and `costs[v, w]` is the price
of aligning two labels.
"""

import numpy as np

from slu.graph.arrays import Floats, Ints
from slu.kernels import kernel


@kernel
def distances(tokens: Ints, first: Ints, costs: Floats) -> Floats:
    """Return the edit distance of each pair of sentences, divided by the longer length."""
    count = len(first) - 1
    found, row = np.zeros((count, count)), np.empty(len(tokens) + 1)
    for a in range(count):
        for b in range(a):
            size = first[b + 1] - first[b]
            for j in range(size + 1):
                row[j] = j
            for i in range(first[a], first[a + 1]):
                diagonal = row[0]
                row[0] += 1
                for j in range(size):
                    paired = diagonal + costs[tokens[i], tokens[first[b] + j]]
                    diagonal = row[j + 1]
                    row[j + 1] = min(paired, diagonal + 1, row[j] + 1)
            found[a, b] = found[b, a] = row[size] / max(1, size, first[a + 1] - first[a])
    return found


@kernel
def guide_tree(distance: Floats) -> Ints:
    """Return the UPGMA tree. Each row joins two clusters under the first one's number."""
    count = len(distance)
    sizes, joins = np.ones(count), np.empty((count - 1, 2), np.int32)
    for step in range(count - 1):
        least, kept, gone = np.inf, 0, 0
        for a in range(count):
            if sizes[a]:
                for b in range(a + 1, count):
                    if sizes[b] and distance[a, b] < least:
                        least, kept, gone = distance[a, b], a, b
        for other in range(count):
            total = sizes[kept] * distance[kept, other] + sizes[gone] * distance[gone, other]
            distance[kept, other] = distance[other, kept] = total / (sizes[kept] + sizes[gone])
        sizes[kept], sizes[gone] = sizes[kept] + sizes[gone], 0
        joins[step, 0], joins[step, 1] = kept, gone
    return joins


@kernel
def _align_profiles(paired: Floats, alone_a: Floats, alone_b: Floats) -> tuple[Ints, Ints, int]:
    """Align two profiles at least cost. Return each one's new columns, and the width."""
    rows, columns = paired.shape
    total, move = np.zeros((rows + 1, columns + 1)), np.zeros((rows + 1, columns + 1), np.int8)
    for i in range(rows + 1):
        for j in range(columns + 1):
            best = total[i - 1, j - 1] + paired[i - 1, j - 1] if i and j else np.inf
            if i and total[i - 1, j] + alone_a[i - 1] < best - 1e-9:
                best, move[i, j] = total[i - 1, j] + alone_a[i - 1], 1
            if j and total[i, j - 1] + alone_b[j - 1] < best - 1e-9:
                best, move[i, j] = total[i, j - 1] + alone_b[j - 1], 2
            total[i, j] = best if i or j else 0
    place_a, place_b = np.empty(rows, np.int32), np.empty(columns, np.int32)
    i, j, width = rows, columns, 0
    while i or j:
        step, width = move[i, j], width + 1
        if step != 2:
            i -= 1
            place_a[i] = -width
        if step != 1:
            j -= 1
            place_b[j] = -width
    return place_a, place_b, width


@kernel
def align(tokens: Ints, first: Ints, costs: Floats) -> tuple[Ints, int]:
    """Return each token's column, and the number of columns. Merges minimise the sum of pairs."""
    count = len(first) - 1
    column, cluster = np.empty(len(tokens), np.int32), np.empty(len(tokens), np.int32)
    widths, sizes = np.empty(count, np.int64), np.ones(count)
    for sentence in range(count):
        widths[sentence] = first[sentence + 1] - first[sentence]
        for token in range(first[sentence], first[sentence + 1]):
            column[token], cluster[token] = token - first[sentence], sentence
    for a, b in guide_tree(distances(tokens, first, costs)):
        # A word costs 1 against a gap. `saved` is what each label gains on that in a column of a.
        saved, filled_a = np.zeros((widths[a], len(costs))), np.zeros(widths[a])
        for token in range(len(tokens)):
            if cluster[token] == a:
                filled_a[column[token]] += sizes[b]
                for label in range(len(costs)):
                    saved[column[token], label] += 2 - costs[tokens[token], label]
        paired, filled_b = np.zeros((widths[a], widths[b])), np.zeros(widths[b])
        for token in range(len(tokens)):
            if cluster[token] == b:
                filled_b[column[token]] += sizes[a]
                for i in range(widths[a]):
                    paired[i, column[token]] += sizes[a] - saved[i, tokens[token]]
        for i in range(widths[a]):
            for j in range(widths[b]):
                paired[i, j] += filled_a[i]
        place_a, place_b, widths[a] = _align_profiles(paired, filled_a, filled_b)
        for token in range(len(tokens)):
            if cluster[token] == a:
                column[token] = widths[a] + place_a[column[token]]
            elif cluster[token] == b:
                column[token], cluster[token] = widths[a] + place_b[column[token]], a
        sizes[a] += sizes[b]
    return column, widths[0]


@kernel
def build_graph(
    tokens: Ints, first: Ints, votes: Floats, costs: Floats, skip_gaps: bool, rover: bool
) -> tuple[Ints, Floats]:
    """Return the arcs and normalised votes of the aligned sentences (Calvo 2013, section 3).

    A gap is an epsilon arc, or with `skip_gaps` the next word's arc jumps it. With `rover` only
    each column's winner stays. Ties go to the earlier sentence.
    """
    column, width = align(tokens, first, costs)
    count = len(votes)
    arcs, weights = np.empty((3, count * width), np.int32), np.zeros(count * width)
    at, cursor, size = np.zeros(count, np.int32), first[:-1].copy(), 0
    for node in range(width):
        begin, total = size, 0.0
        for sentence in range(count):
            if at[sentence] != node:
                continue
            token, ended = cursor[sentence], cursor[sentence] == first[sentence + 1]
            if not ended and (skip_gaps or column[token] == node):
                at[sentence], label = column[token] + 1, tokens[token]
                cursor[sentence] += 1
            else:
                at[sentence], label = width if skip_gaps else node + 1, 0
            arc = begin
            while arc < size and (arcs[1, arc] != at[sentence] or arcs[2, arc] != label):
                arc += 1
            arcs[0, arc], arcs[1, arc], arcs[2, arc] = node, at[sentence], label
            weights[arc] += votes[sentence]
            size, total = max(size, arc + 1), total + votes[sentence]
        if rover:
            for arc in range(begin + 1, size):
                if weights[arc] > weights[begin] * (1 + 1e-9):
                    arcs[2, begin], weights[begin] = arcs[2, arc], weights[arc]
                weights[arc] = 0
            size, total = begin + 1, weights[begin]
        for arc in range(begin, size):
            weights[arc] = np.log(weights[arc] / total)
    return arcs[:, :size].copy(), weights[:size].copy()
