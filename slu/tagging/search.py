"""The best tags of a batch and each tag's probabilities, from what a decoder's network gives."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slu.tagging.crf_kernels import forward_backward, viterbi

type Array = NDArray[Any]
type Found = tuple[Array, Array]


def _log_softmax(scores: Array) -> Array:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))


def softmax(lengths: Array, beam: int, scores: Array) -> Found:
    return scores.argmax(axis=2), np.exp(_log_softmax(scores))


def crf(lengths: Array, beam: int, scores: Array, transitions: Array) -> Found:
    arrays = np.ascontiguousarray(scores), transitions, lengths
    return viterbi(*arrays), forward_backward(*arrays)[1]


def focus(lengths: Array, beam: int, *arrays: Array) -> Found:
    """Run beam search on the whole batch at once. Marginals come from the final beam."""
    from_state, from_tag, recurrent, first, output, bias = arrays
    (rows, steps, _), count = from_state.shape, len(output)
    hidden, cell, totals = first[:, None], np.zeros_like(first[:, None]), np.zeros((rows, 1))
    paths, row = np.full((rows, 1, 1), count), np.arange(rows)[:, None]
    ended = np.where(np.arange(count), -np.inf, 0)

    def times(states: Array, weights: Array) -> Array:
        return np.reshape(states.reshape(-1, states.shape[2]) @ weights.T, (*states.shape[:2], -1))

    for t in range(steps):
        gates = times(hidden, recurrent) + from_state[:, t, None] + from_tag[paths[:, :, -1]]
        enter, forget, _, leave = np.split(np.tanh(gates / 2) / 2 + 0.5, 4, axis=2)
        cell = forget * cell + enter * np.tanh(np.split(gates, 4, axis=2)[2])
        hidden = leave * np.tanh(cell)
        step = np.where(
            t < lengths[:, None, None], _log_softmax(times(hidden, output) + bias), ended
        )
        options = (totals[:, :, None] + step).reshape(rows, -1)
        chosen = np.argsort(-options, axis=1)[:, :beam]
        totals, parent = options[row, chosen], chosen // count
        hidden, cell = hidden[row, parent], cell[row, parent]
        paths = np.dstack([paths[row, parent], chosen % count])
    marginals, weights = np.zeros((rows, steps, count), np.float32), np.exp(_log_softmax(totals))
    np.add.at(marginals, (row[:, :, None], np.arange(steps), paths[:, :, 1:]), weights[:, :, None])
    return paths[:, 0, 1:], marginals


SEARCHES: dict[str, Callable[..., Found]] = {"softmax": softmax, "crf": crf, "focus": focus}
