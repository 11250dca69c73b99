"""Li 2019's encoder (section 3, "End-to-end ASR"), as a plug-in for ESPnet.

ESPnet's own `vgg_rnn` has its channels fixed at 64 and 128.
"""

from collections.abc import Sequence
from itertools import pairwise

import torch
from espnet2.asr.encoder.abs_encoder import AbsEncoder
from torch import Tensor, nn

from slu.tagging.lstm import reverse


class VggBlstmEncoder(AbsEncoder):
    """3x3 convolutions with max-pooling after every second one, then projected BLSTM layers.

    Padding never reaches an utterance's states, so they do not depend on the batch.
    """

    def __init__(
        self,
        input_size: int,
        channels: Sequence[int] = (16, 16, 32, 32),
        num_layers: int = 5,
        hidden_size: int = 320,
        output_size: int = 320,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self._output_size = output_size
        self.convolutions = nn.ModuleList(
            nn.Conv2d(before, after, 3, padding=1) for before, after in pairwise([1, *channels])
        )
        bands = -(-input_size // 2 ** (len(channels) // 2))
        self.norm = nn.LayerNorm(bands * channels[-1])
        sizes = [bands * channels[-1]] + [output_size] * (num_layers - 1)
        self.forwards = nn.ModuleList(nn.LSTM(n, hidden_size, batch_first=True) for n in sizes)
        self.backwards = nn.ModuleList(nn.LSTM(n, hidden_size, batch_first=True) for n in sizes)
        self.projections = nn.ModuleList(
            nn.Sequential(
                nn.Dropout(dropout),
                nn.Linear(2 * hidden_size, output_size),
                nn.LayerNorm(output_size),
            )
            for _ in sizes
        )

    def output_size(self) -> int:
        return self._output_size

    def forward(
        self, xs_pad: Tensor, ilens: Tensor, prev_states: Tensor | None = None
    ) -> tuple[Tensor, Tensor, None]:
        def mask(frames: int) -> Tensor:
            return torch.arange(frames, device=ilens.device) < ilens[:, None]

        maps = xs_pad[:, None] * mask(xs_pad.shape[1])[:, None, :, None]
        for number, convolution in enumerate(self.convolutions):
            maps = convolution(maps).relu() * mask(maps.shape[2])[:, None, :, None]
            if number % 2:
                maps, ilens = nn.functional.max_pool2d(maps, 2, ceil_mode=True), (ilens + 1) // 2
        states = self.norm(maps.transpose(1, 2).flatten(2))
        # Reversing each utterance in place is twice as fast on a CPU as packing the batch.
        for ahead, back, project in zip(
            self.forwards, self.backwards, self.projections, strict=True
        ):
            both = [ahead(states)[0], reverse(back(reverse(states, ilens))[0], ilens)]
            states = project(torch.cat(both, dim=-1))
        return states * mask(states.shape[1])[..., None], ilens, None
