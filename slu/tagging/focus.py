"""The focus decoder (Zhu and Yu, 2017): an LSTM over the last tag and the aligned encoder state."""

import torch
from torch import Tensor, nn

from slu.tagging.decoders import SoftmaxDecoder, tag_loss
from slu.tagging.encoder import dropout
from slu.tagging.lstm import open_gates

_TAG_EMBEDDING = 32
_DROPOUT = 0.3


class FocusDecoder(SoftmaxDecoder):
    def __init__(self, size: int, tags: int) -> None:
        super().__init__(size // 2, tags)
        self.start = tags
        self.tags = nn.Embedding(tags + 1, _TAG_EMBEDDING)
        nn.init.uniform_(self.tags.weight, -0.2, 0.2)
        self.lstm = nn.LSTM(size + _TAG_EMBEDDING, size // 2, batch_first=True)
        open_gates(self)

    def _first_state(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Return the initial state, which is the backward encoder's summary of the sentence."""
        hidden = states[:, 0, -self.lstm.hidden_size :].contiguous()
        return hidden, torch.zeros_like(hidden)

    def scores(self, states: Tensor, tags: Tensor) -> Tensor:
        """Return the scores of each position's tags, given the true ones before it."""
        before = self.tags(nn.functional.pad(tags[:, :-1], (1, 0), value=self.start))
        hidden, cell = self._first_state(states)
        outputs = self.lstm(torch.cat([states, before], dim=2), (hidden[None], cell[None]))[0]
        scores: Tensor = self.output(dropout(outputs, _DROPOUT, self.training))
        return scores

    def loss(self, states: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        return tag_loss(self.scores(states, tags), tags, mask)

    def forward(self, states: Tensor, bias: Tensor) -> tuple[Tensor, ...]:
        weights, size = dict(self.lstm.named_parameters()), self.lstm.input_size - _TAG_EMBEDDING
        # A state's share of the gates is the same for every hypothesis, so it is computed once.
        shift = weights["bias_ih_l0"] + weights["bias_hh_l0"]
        return (
            nn.functional.linear(states, weights["weight_ih_l0"][:, :size], shift),
            nn.functional.linear(self.tags.weight, weights["weight_ih_l0"][:, size:]),
            weights["weight_hh_l0"],
            self._first_state(states)[0],
            self.output.weight,
            self.output.bias + bias,
        )
