"""ESPnet's decoders and language models as scorers of a whole beam."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor


def _pick(state: Any, rows: Tensor) -> Any:
    """Select rows of every tensor in a nested state of the attention."""
    if isinstance(state, list | tuple):
        return type(state)(_pick(part, rows) for part in state)
    return None if state is None else state[rows]


class RnnScorer:
    """A beam scorer for ESPnet's `RNNDecoder`, whose own `score` takes one hypothesis."""

    def __init__(self, decoder: Any, states: Tensor) -> None:
        self._decoder, self._states = decoder, states
        self._last = torch.tensor([decoder.sos], device=states.device)
        self._hidden = [states.new_zeros(1, decoder.dunits)] * decoder.dlayers
        self._cells = list(self._hidden)
        self._attended = None
        decoder.att_list[0].reset()

    @torch.inference_mode()
    def score(self) -> np.ndarray:
        decoder, count = self._decoder, len(self._last)
        context, self._attended = decoder.att_list[0](
            self._states.expand(count, -1, -1),
            [len(self._states)] * count,
            self._hidden[0],
            self._attended,
        )
        inputs = torch.cat([decoder.embed(self._last), context], dim=1)
        decoder.rnn_forward(inputs, self._hidden, self._cells, self._hidden, self._cells)
        top = self._hidden[-1]
        logits = decoder.output(torch.cat([top, context], 1) if decoder.context_residual else top)
        return np.asarray(logits.log_softmax(dim=1).cpu())

    @torch.inference_mode()
    def advance(self, parents: np.ndarray, units: np.ndarray) -> None:
        if len(units) != len(self._last):
            # The attention keeps its projection of the states, for one size of batch.
            self._decoder.att_list[0].reset()
        rows = torch.as_tensor(parents, device=self._states.device)
        state = [self._hidden, self._cells, self._attended]
        self._hidden, self._cells, self._attended = _pick(state, rows)
        self._last = torch.as_tensor(units, device=self._states.device)


class BatchScorer:
    """A scorer for a module with ESPnet's `batch_score`. `own` maps our units to its own."""

    def __init__(self, module: Any, states: Tensor, start: int, own: Sequence[int]) -> None:
        self._module, self._states, self._own = module, states, np.asarray(own)
        self._prefixes = np.array([[start]])
        self._caches = [None]

    @torch.inference_mode()
    def score(self) -> np.ndarray:
        prefixes = torch.as_tensor(self._prefixes, device=self._states.device)
        states = self._states.expand(len(prefixes), -1, -1)
        scores, self._caches = self._module.batch_score(prefixes, self._caches, states)
        return np.asarray(scores.cpu())[:, self._own]

    def advance(self, parents: np.ndarray, units: np.ndarray) -> None:
        self._prefixes = np.column_stack([self._prefixes[parents], self._own[units]])
        self._caches = [self._caches[parent] for parent in parents]
