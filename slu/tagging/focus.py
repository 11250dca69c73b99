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

    def decode(
        self, states: Tensor, mask: Tensor, beam: int, bias: Tensor | float = 0.0
    ) -> tuple[Tensor, Tensor]:
        """Run beam search on the whole batch at once. Marginals come from the final beam."""
        rows, steps, size = states.shape
        count, lstm = self.output.out_features, dict(self.lstm.named_parameters())
        # A state's share of the gates is the same for every hypothesis, so it is computed once.
        shift = lstm["bias_ih_l0"] + lstm["bias_hh_l0"]
        from_state = nn.functional.linear(states, lstm["weight_ih_l0"][:, :size], shift)
        from_tag = nn.functional.linear(self.tags.weight, lstm["weight_ih_l0"][:, size:])
        hidden, cell = (part[:, None] for part in self._first_state(states))
        totals = states.new_zeros(rows, 1)
        paths = torch.full((rows, 1, 1), self.start, device=states.device)
        row = torch.arange(rows, device=states.device)[:, None]
        ended = torch.full((count,), -torch.inf, device=states.device)
        ended[0] = 0
        for t in range(steps):
            gates = nn.functional.linear(hidden, lstm["weight_hh_l0"])
            gates += from_state[:, t, None] + from_tag[paths[:, :, -1]]
            enter, forget, new, leave = gates.chunk(4, dim=2)
            cell = forget.sigmoid() * cell + enter.sigmoid() * new.tanh()
            hidden = leave.sigmoid() * cell.tanh()
            step = torch.where(
                mask[:, t, None, None], (self.output(hidden) + bias).log_softmax(dim=2), ended
            )
            options = (totals[:, :, None] + step).flatten(1)
            totals, chosen = options.topk(min(beam, options.shape[1]))
            parent = chosen // count
            hidden, cell = hidden[row, parent], cell[row, parent]
            paths = torch.cat([paths[row, parent], (chosen % count)[:, :, None]], dim=2)
        paths = paths[:, :, 1:]
        weights = totals.softmax(dim=1)[:, :, None].expand_as(paths)
        marginals = states.new_zeros(rows, steps, count)
        return paths[:, 0], marginals.scatter_add_(2, paths.mT, weights.mT)
