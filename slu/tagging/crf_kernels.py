"""The linear-chain CRF's algorithms, as compiled kernels.

Its recursions are many tiny steps, which one CPU core does sooner than a GPU can launch them.
A transition matrix has one more row and column than there are tags, for the sentence's ends.
"""

import numpy as np
from numpy.typing import NDArray

from slu.kernels import fast_kernel, kernel

type Floats = NDArray[np.float32]
type Ints = NDArray[np.int64]


@fast_kernel
def _dot(left: NDArray[np.float64], right: NDArray[np.float64]) -> float:
    total = 0.0
    for j in range(len(left)):
        total += left[j] * right[j]
    return total


@fast_kernel
def forward_backward(
    emissions: Floats, transitions: Floats, lengths: Ints
) -> tuple[float, Floats, Floats]:
    """Return the summed log partition function, tag marginals and transition counts."""
    _, steps, size = emissions.shape
    moves = np.exp(transitions.astype(np.float64))
    marginals, pairs = np.zeros_like(emissions), np.zeros_like(moves)
    alpha, emit = np.empty((2, steps, size))
    beta, ahead, norms = np.empty(size), np.empty(size), np.empty(steps)
    total = 0.0
    for row, length in enumerate(lengths):
        for t in range(length):
            peak = emissions[row, t, 0]
            for j in range(size):
                peak = max(peak, emissions[row, t, j])
            for j in range(size):
                emit[t, j] = np.exp(emissions[row, t, j] - peak)
                alpha[t, j] = 0.0 if t else moves[size, j]
            for i in range(size if t else 0):
                weight = alpha[t - 1, i]
                for j in range(size):
                    alpha[t, j] += weight * moves[i, j]
            norms[t] = _dot(alpha[t], emit[t])
            alpha[t] *= emit[t] / norms[t]
            total += peak + np.log(norms[t])
        last = _dot(alpha[length - 1], moves[:size, size])
        total += np.log(last)
        beta[:] = moves[:size, size] / last
        pairs[:size, size] += alpha[length - 1] / last
        for t in range(length - 1, -1, -1):
            for j in range(size):
                marginals[row, t, j] = alpha[t, j] * beta[j]
                ahead[j] = emit[t, j] * beta[j] / norms[t]
            for i in range(size if t else 0):
                weight, onward = alpha[t - 1, i], 0.0
                for j in range(size):
                    onward += moves[i, j] * ahead[j]
                    pairs[i, j] += weight * ahead[j]
                beta[i] = onward
        pairs[size, :size] += ahead
    return total, marginals, (pairs * moves).astype(np.float32)


@kernel
def viterbi(emissions: Floats, transitions: Floats, lengths: Ints) -> Ints:
    rows, steps, size = emissions.shape
    tags, best = np.zeros((rows, steps), np.int64), np.empty((steps, size), np.float32)
    for row, length in enumerate(lengths):
        best[0] = transitions[size, :size] + emissions[row, 0]
        for t in range(1, length):
            best[t] = -np.inf
            for i in range(size):
                before = best[t - 1, i]
                for j in range(size):
                    best[t, j] = max(best[t, j], before + transitions[i, j])
            best[t] += emissions[row, t]
        following = size
        for t in range(length - 1, -1, -1):
            scores, choice = best[t] + transitions[:size, following], 0
            for j in range(size):
                choice = j if scores[j] > scores[choice] else choice
            following = tags[row, t] = choice
    return tags


@kernel
def subtract_path(
    emissions: Floats, transitions: Floats, lengths: Ints, tags: Ints, counts: tuple[Floats, Floats]
) -> float:
    """Return the true paths' summed score, and subtract their tags and moves from `counts`."""
    total, edge = 0.0, emissions.shape[2]
    for row, length in enumerate(lengths):
        before = edge
        for t in range(length + 1):
            tag = tags[row, t] if t < length else edge
            total += transitions[before, tag]
            counts[1][before, tag] -= 1
            if t < length:
                total += emissions[row, t, tag]
                counts[0][row, t, tag] -= 1
            before = tag
    return total
