"""The bidirectional LSTM, as two of torch's on padded batches, which is faster than packing."""

import torch
from torch import Tensor, nn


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


class BiLstm(nn.Module):
    """Computes a packed `nn.LSTM`'s result from a padded batch. Padding gets arbitrary states."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(inputs, hidden, batch_first=True)
        self.backwards = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        behind = reverse(self.backwards(reverse(inputs, lengths))[0], lengths)
        return torch.cat([self.forwards(inputs)[0], behind], dim=2)
