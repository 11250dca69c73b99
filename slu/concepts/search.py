"""The best paths, by A* back through the trellis, with the forward scores as exact estimates."""

import heapq

import numpy as np

from slu.concepts.automata import WordModels
from slu.concepts.trellis import Layout, Sweep, seen_pairs
from slu.graph.arrays import Floats, Ints, widen
from slu.kernels import kernel

# In place of a row: the state in which a part has just ended.
ENDED = -1
# What a part adds to a path's meaning.
NOTHING, ITSELF, ITS_WORDS = range(3)

# Among paths that tie, the one that is further on is finished first.
_PROGRESS = 1e-10


@kernel
def best_paths(
    layout: Layout,
    weights: Floats,
    value_weights: Floats,
    models: WordModels,
    transitions: Floats,
    sweep: Sweep,
    meanings: Ints,
    origin: int,
    goal: tuple[int, int, int],
    count: int,
) -> tuple[Ints, Floats]:
    """Return the steps of the best paths that differ in meaning, from `origin` to `goal`.

    `goal` is a node, a row and a part.

    A step is a path's number, a node, the history there or `ENDED`, a part, and what is read on
    leaving: a label, or -1 - n for value n. Beside each step is the score of the rest of its path.
    """
    arcs, entering, order, rows, history, symbol, values, closing = layout
    unigram, backoff, ending, first, seen_word, seen_part, seen, _ = models
    inside, ended, level = sweep
    # Node, row, part, what is read, the next step, a hash of the meaning ahead, depth, and score.
    steps = [(goal[0], goal[1], goal[2], 0, -1, 0, 0, 0.0)]
    queue, done = [(0.0, 0)], {(0, 0, 0, 0)}
    done.clear()
    finished, moves = [0][:0], [(0, 0, 0, 0, 0, 0.0)]
    while queue and len(finished) < count:
        index = heapq.heappop(queue)[1]
        node, row, part, _, _, meaning, depth, score = steps[index]
        state = node, row, 0 if node == origin else part, meaning
        if state in done:
            continue
        done.add(state)
        if node == origin:
            finished.append(index)
            continue
        # Node, row, part, what is read, a code for what that means, and its log weight.
        moves.clear()
        last = ENDED if row == ENDED else history[row]
        if last == 0:
            for earlier in range(len(transitions)):
                if ended[node, earlier] * transitions[earlier, part] > 0:
                    means = 2 * earlier + 1 if meanings[earlier] else 0
                    moves.append(
                        (node, ENDED, earlier, 0, means, np.log(transitions[earlier, part]))
                    )
        for value in range(closing[node], closing[node + 1] if last == ENDED else 0):
            if values[value, 2] == part:
                source, means = widen(values[value, 0]), widen(-1 - values[value, 3])
                entry = widen(rows[source])
                moves.append((source, entry, part, -1 - value, means, value_weights[value]))
        for arc in order[entering[node] : entering[node + 1]]:
            source, label = widen(arcs[0, arc]), widen(arcs[2, arc])
            word, means = symbol[label], 2 * label if meanings[part] == ITS_WORDS else 0
            for before in range(widen(rows[source]), widen(rows[source + 1])):
                if not label and history[before] == last:
                    moves.append((source, before, part, 0, 0, weights[arc]))
                elif label and last in (label, ENDED) and inside[before, part] > 0:
                    probability = backoff[symbol[history[before]], part] * unigram[word, part]
                    low, high = seen_pairs(first, seen_word, symbol[history[before]], word)
                    for pair in range(low, high):
                        probability = seen[pair] if seen_part[pair] == part else probability
                    probability *= ending[word, part] if last == ENDED else 1
                    moves.append(
                        (source, before, part, label, means, np.log(probability) + weights[arc])
                    )
        top, only = -np.inf, len(steps)
        for source, before, k, read, means, weight in moves:
            behind = ended[source, k] if before == ENDED else inside[before, k]
            total = score + weight + np.log(behind) + level[source]
            if total > top:
                hashed = meaning * 1_000_003 + means if means else meaning
                steps.append((source, before, k, read, index, hashed, depth + 1, score + weight))
                if count == 1:
                    top, only = total, len(steps) - 1
                else:
                    heapq.heappush(queue, (-total - _PROGRESS * depth, len(steps) - 1))
        if top > -np.inf:
            queue.append((0.0, only))
    size = 0
    for index in finished:
        size += steps[index][6] + 1
    table, scores, at = np.empty((size, 5), np.int32), np.empty(size), 0
    for number, index in enumerate(finished):
        while index >= 0:
            node, row, part, read, index, _, _, scores[at] = steps[index]
            table[at, 0], table[at, 1], table[at, 3], table[at, 4] = number, node, part, read
            table[at, 2] = ENDED if row == ENDED else history[row]
            at += 1
    return table, scores
