"""The bidirectional LSTM: cuDNN's on a GPU, and our own recursion on a CPU."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from slu.tagging import recurrence
from slu.tagging.recurrence import Floats, Forest, Tape


def reverse(values: Tensor, lengths: Tensor) -> Tensor:
    """Reverse each sequence, and leave its padding at the end."""
    size, steps = values.shape[:2]
    positions = (lengths[:, None] - 1 - torch.arange(steps, device=values.device)) % steps
    rows = positions + steps * torch.arange(size, device=values.device)[:, None]
    return values.flatten(0, 1).index_select(0, rows.flatten()).view(values.shape)


@torch.no_grad()
def open_gates(module: nn.Module) -> None:
    """Start a module's LSTMs as mostly their own token's input, which decides most of a tag.

    From torch's start, with half-shut gates and faint inputs, the first epoch is nearly lost.
    """
    for lstm in module.modules():
        if isinstance(lstm, nn.LSTM):
            parse, _, bias, _ = lstm.parameters()
            parse.mul_(3)
            # Input, forget, cell and output.
            bias.view(4, -1).add_(torch.tensor([[1], [-1], [0], [1]]))


def _run(
    inputs: Tensor, lengths: Tensor, weights: tuple[Tensor, ...], share: bool
) -> tuple[Tensor, Floats, list[tuple[Forest, Tape]]]:
    """Return the states, and for the gradients the input rows and each direction's steps."""
    sizes, arrays = lengths.numpy(), [each.numpy(force=True) for each in weights]
    rows, numbers = recurrence.number_rows(inputs.contiguous().numpy(force=True), sizes, share)
    states, runs = np.empty((numbers.size, 2, arrays[1].shape[1]), np.float32), []
    for direction, (parse, recurrent, *biases) in enumerate((arrays[:4], arrays[4:])):
        forest = recurrence.grow(numbers, sizes, bool(direction))
        projected = rows @ parse.T
        projected += biases[0] + biases[1]
        runs.append((forest, recurrence.forward(projected, recurrent, forest)))
        states[:, direction] = runs[-1][1].hidden[forest.step.ravel()]
    return torch.from_numpy(states.reshape(*numbers.shape, -1)), rows, runs


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, lengths: Tensor, *weights: Tensor) -> Tensor:
        states, context.rows, context.runs = _run(inputs, lengths, weights, share=False)
        context.save_for_backward(lengths, *weights)
        return states

    @staticmethod
    def backward(context: Any, *outer: Tensor) -> tuple[Tensor | None, ...]:
        lengths, *weights = (each.detach().numpy() for each in context.saved_tensors)
        size, steps = outer[0].shape[:2]
        # No step is shared, so a row is a position and has one step in each direction.
        places = np.flatnonzero(np.arange(steps) < lengths[:, None])
        of_states = outer[0].reshape(size * steps, 2, -1).numpy()
        of_inputs = np.zeros((size * steps, context.rows.shape[1]), np.float32)
        of_weights = []
        for direction, (forest, tape) in enumerate(context.runs):
            parse, recurrent = weights[4 * direction : 4 * direction + 2]
            own, later = places[forest.row], forest.levels[1]
            recurrence.backward(of_states[own, direction], recurrent, forest, tape)
            of_inputs[own] += tape.gates @ parse
            of_bias = tape.gates.sum(axis=0)
            of_weights += [
                tape.gates.T @ context.rows[forest.row],
                tape.gates[later:].T @ tape.hidden[forest.parent[later:]],
                of_bias,
                of_bias.copy(),
            ]
        del context.runs  # The tapes are spent.
        shaped = torch.from_numpy(of_inputs).view(size, steps, -1)
        return shaped, None, *map(torch.from_numpy, of_weights)


class BiLstm(nn.Module):
    """Computes a packed `nn.LSTM`'s result from a padded batch. Padding gets arbitrary states."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(inputs, hidden, batch_first=True)
        self.backwards = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        if not inputs.is_cpu or torch.onnx.is_in_onnx_export():
            return self.padded(inputs, lengths)
        weights = (*self.forwards.all_weights[0], *self.backwards.all_weights[0])
        if not torch.is_grad_enabled():
            return _run(inputs, lengths, weights, share=True)[0]
        states: Tensor = _Differentiable.apply(inputs, lengths, *weights)
        return states

    def padded(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        behind = reverse(self.backwards(reverse(inputs, lengths))[0], lengths)
        return torch.cat([self.forwards(inputs)[0], behind], dim=2)
