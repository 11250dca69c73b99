"""The softmax decoder, which is the base class of the tag decoders."""

from torch import Tensor, nn


def tag_loss(scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
    targets = tags.masked_fill(~mask, -100).flatten()
    return nn.functional.cross_entropy(scores.flatten(0, 1), targets, reduction="sum")


class SoftmaxDecoder(nn.Module):
    """Predicts each tag from its own state alone. Other decoders have the same methods."""

    def __init__(self, size: int, tags: int) -> None:
        super().__init__()
        self.output = nn.Linear(size, tags)
        # Most tokens are outside every span.
        nn.init.constant_(self.output.bias[:1], 3)

    def loss(self, states: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """Return the negative log-likelihood of the batch."""
        return tag_loss(self.output(states), tags, mask)

    def forward(self, states: Tensor, bias: Tensor) -> tuple[Tensor, ...]:
        """Return the arrays that the decoder's function in `search.py` reads.

        `bias` is added to each sentence's scores, alike at every position.
        """
        return (self.output(states) + bias,)
