"""An LSTM's recursion on compiled kernels, for a CPU.

The steps of a batch form a forest. Padding is no part of it, and sentences that begin with the same
inputs share their steps, as the paths of a word graph mostly do.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slu.kernels import fast_kernel, kernel

type Floats = NDArray[np.float32]
type Ints = NDArray[np.int64]

_F = np.float32


class Forest(NamedTuple):
    """Steps by depth: those of depth `d` are `levels[d]:levels[d + 1]`.

    A step reads the input `row`, and follows its `parent`. `step` gives each position's own.
    """

    row: Ints
    parent: Ints
    levels: Ints
    step: Ints


class Tape(NamedTuple):
    """Each step's activated gates, in torch's order, and the state that it leaves."""

    gates: Floats
    cell: Floats
    hidden: Floats


@kernel
def number_rows(inputs: Floats, lengths: Ints, share: bool) -> tuple[Floats, Ints]:
    """Return the unpadded inputs, and each position's row. `share` merges equal inputs."""
    size, steps, width = inputs.shape
    rows, numbers = np.empty((lengths.sum(), width), _F), np.zeros((size, steps), np.int64)
    seen, count = {key: key for key in range(0)}, 0
    for sentence, length in enumerate(lengths):
        for t in range(length):
            own, number = inputs[sentence, t], count
            if share:
                key, bits = 0, own.view(np.int32)
                for k in range(width):
                    key += bits[k] * (2 * k + 1)
                number = seen.setdefault(key, count)
                other, differs = rows[number].view(np.int32), 0
                for k in range(width):
                    differs |= other[k] ^ bits[k]
                number = count if differs else number
            if number == count:
                for k in range(width):
                    rows[count, k] = own[k]
                count += 1
            numbers[sentence, t] = number
    return rows[:count], numbers


@kernel
def grow(numbers: Ints, lengths: Ints, backwards: bool) -> Forest:
    row, parent = np.empty((2, lengths.sum()), np.int64)
    levels, step = np.zeros(lengths.max() + 1, np.int64), np.zeros_like(numbers)
    last = np.full(len(lengths), -1)
    # The steps that read each row are chained, the newest first.
    newest, older, count = np.full(len(row), -1), np.empty_like(row), 0
    for depth in range(lengths.max()):
        for sentence, length in enumerate(lengths):
            if depth < length:
                t = length - 1 - depth if backwards else depth
                read = numbers[sentence, t]
                found = newest[read]
                while found >= levels[depth] and parent[found] != last[sentence]:
                    found = older[found]
                if found < levels[depth]:
                    row[count], parent[count], older[count] = read, last[sentence], newest[read]
                    found = newest[read] = count
                    count += 1
                step[sentence, t] = last[sentence] = found
        levels[depth + 1] = count
    return Forest(row[:count], parent[:count], levels, step)


@fast_kernel
def _tanh(x: np.float32) -> np.float32:
    """Approximate tanh to 1e-6 by Lambert's continued fraction, which vectorises."""
    half = min(max(x, _F(-9)), _F(9)) * _F(0.5)
    square = half * half
    above = half * (_F(135135) + square * (_F(17325) + square * (_F(378) + square)))
    below = _F(135135) + square * (_F(62370) + square * (_F(3150) + square * _F(28)))
    return _F(_F(2) * above * below / (above * above + below * below))


@fast_kernel
def _activate(gates: Floats, added: Floats, scale: Floats) -> None:
    """Apply tanh if `scale` is 1, and the sigmoid if it is a half."""
    for j in range(len(gates)):
        gates[j] = _tanh((gates[j] + added[j]) * scale[j]) * scale[j] + (_F(1) - scale[j])


@fast_kernel
def _update(gates: Floats, before: Floats, cell: Floats, hidden: Floats) -> None:
    size = len(cell)
    enter, forget, new, leave = gates[:size], gates[size:], gates[2 * size :], gates[3 * size :]
    for j in range(size):
        cell[j] = forget[j] * before[j] + enter[j] * new[j]
    for j in range(size):
        hidden[j] = leave[j] * _tanh(cell[j])


@fast_kernel
def _gather(table: Floats, rows: Ints, found: Floats) -> None:
    for k, row in enumerate(rows):
        source, target = table[row], found[k]
        for j in range(len(source)):
            target[j] = source[j]


@fast_kernel
def forward(projected: Floats, recurrent: Floats, forest: Forest) -> Tape:
    """Run the recursion. `projected` is each input row's part of the gates, with the biases."""
    count, size = len(forest.row), recurrent.shape[1]
    gates, before = np.empty((count, 4 * size), _F), np.empty((len(forest.step), size), _F)
    cell, hidden = np.empty((count, size), _F), np.empty((count, size), _F)
    scale, empty = np.full(4 * size, 0.5, _F), np.zeros(size, _F)
    scale[2 * size : 3 * size] = 1
    for depth in range(len(forest.levels) - 1):
        first, end = forest.levels[depth], forest.levels[depth + 1]
        if not depth:
            gates[first:end] = 0
        elif end - first == 1:
            np.dot(recurrent, hidden[forest.parent[first]], gates[first])
        else:
            _gather(hidden, forest.parent[first:end], before)
            np.dot(before[: end - first], recurrent.T, gates[first:end])
        for step in range(first, end):
            _activate(gates[step], projected[forest.row[step]], scale)
            earlier = cell[forest.parent[step]] if depth else empty
            _update(gates[step], earlier, cell[step], hidden[step])
    return Tape(gates, cell, hidden)


@fast_kernel
def _derive(gates: Floats, before: Floats, cell: Floats, outer: Floats, inner: Floats) -> None:
    """Turn `gates` into their gradients, and `inner` from the cell's into the earlier cell's."""
    size = len(cell)
    enter, forget, new, leave = gates[:size], gates[size:], gates[2 * size :], gates[3 * size :]
    for j in range(size):
        squashed, gate = _tanh(cell[j]), leave[j]
        inner[j] += outer[j] * gate * (_F(1) - squashed * squashed)
        leave[j] = outer[j] * squashed * gate * (_F(1) - gate)
    for j in range(size):
        gate, value = enter[j], new[j]
        enter[j] = inner[j] * value * gate * (_F(1) - gate)
        new[j] = inner[j] * gate * (_F(1) - value * value)
    for j in range(size):
        gate = forget[j]
        forget[j] = inner[j] * before[j] * gate * (_F(1) - gate)
        inner[j] *= gate


@fast_kernel
def backward(outer: Floats, recurrent: Floats, forest: Forest, tape: Tape) -> None:
    """Replace the gates with their gradients, given those of the hidden states."""
    inner, empty = np.zeros_like(outer), np.zeros(outer.shape[1], _F)
    for depth in range(len(forest.levels) - 2, -1, -1):
        first, end = forest.levels[depth], forest.levels[depth + 1]
        for step in range(first, end):
            earlier = tape.cell[forest.parent[step]] if depth else empty
            _derive(tape.gates[step], earlier, tape.cell[step], outer[step], inner[step])
        if depth:
            passed = np.dot(tape.gates[first:end], recurrent)
            for step in range(first, end):
                parent = forest.parent[step]
                for j in range(len(empty)):
                    outer[parent, j] += passed[step - first, j]
                for j in range(len(empty)):
                    inner[parent, j] += inner[step, j]
