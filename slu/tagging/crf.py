"""The linear-chain CRF as a decoder."""

from typing import Any

import torch
from torch import Tensor, nn

from slu.tagging.crf_kernels import Floats, Ints, forward_backward, subtract_path
from slu.tagging.decoders import SoftmaxDecoder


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
        total -= subtract_path(*arrays, tags.numpy(force=True), (marginals, pairs))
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

    def forward(self, states: Tensor, bias: Tensor) -> tuple[Tensor, ...]:
        return self.output(states) + bias, self.transitions
