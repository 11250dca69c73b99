"""The linear-chain CRF, on compiled kernels.

Its recursions are many tiny steps, which one CPU core does sooner than a GPU can launch them.
A transition matrix has one more row and column than there are tags, for the sentence's ends.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from slu.kernels import fast_kernel, kernel
from slu.tagging.decoders import SoftmaxDecoder

type Floats = NDArray[np.float32]
type Ints = NDArray[np.int64]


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
            peak = emissions[row, t].max()
            for j in range(size):
                emit[t, j] = np.exp(emissions[row, t, j] - peak)
                alpha[t, j] = 0.0 if t else moves[size, j]
            for i in range(size if t else 0):
                weight = alpha[t - 1, i]
                for j in range(size):
                    alpha[t, j] += weight * moves[i, j]
            alpha[t] *= emit[t]
            norms[t] = alpha[t].sum()
            alpha[t] /= norms[t]
            total += peak + np.log(norms[t])
        last = (alpha[length - 1] * moves[:size, size]).sum()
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
            following = tags[row, t] = np.argmax(best[t] + transitions[:size, following])
    return tags


@kernel
def _subtract_path(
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


def _arrays(emissions: Tensor, transitions: Tensor, mask: Tensor) -> tuple[Floats, Floats, Ints]:
    scores = emissions.float().contiguous().numpy(force=True)
    return scores, transitions.numpy(force=True), mask.numpy(force=True).sum(axis=1)


class _Loss(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, emissions: Tensor, transitions: Tensor, tags: Tensor, mask: Tensor
    ) -> Tensor:
        arrays = _arrays(emissions, transitions, mask)
        total, marginals, pairs = forward_backward(*arrays)
        total -= _subtract_path(*arrays, tags.numpy(force=True), (marginals, pairs))
        loss, *context.gradients = (
            torch.as_tensor(each, dtype=torch.float32).to(emissions.device, non_blocking=True)
            for each in (total, marginals, pairs)
        )
        return loss

    @staticmethod
    def backward(context: Any, *outer: Tensor) -> tuple[Tensor | None, ...]:
        return *(outer[0] * gradient for gradient in context.gradients), None, None


class CrfDecoder(SoftmaxDecoder):
    def __init__(self, size: int, tags: int) -> None:
        super().__init__(size, tags)
        # Adam moves a weight by about its learning rate at each step, so it would take many
        # epochs to learn that I follows only its own B or I. Training starts from that.
        start = torch.zeros(tags + 1, tags + 1)
        for inside in range(2, tags, 2):
            start[:, inside] = -4
            start[inside - 1 : inside + 1, inside] = 0
        self.transitions = nn.Parameter(start)

    def loss(self, states: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        loss: Tensor = _Loss.apply(self.output(states), self.transitions, tags, mask)
        return loss

    def decode(
        self, states: Tensor, mask: Tensor, beam: int, bias: Tensor | float = 0.0
    ) -> tuple[Tensor, Tensor]:
        arrays = _arrays(self.output(states) + bias, self.transitions, mask)
        return torch.from_numpy(viterbi(*arrays)), torch.from_numpy(forward_backward(*arrays)[1])
