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

    def decode(
        self, states: Tensor, mask: Tensor, beam: int, bias: Tensor | float = 0.0
    ) -> tuple[Tensor, Tensor]:
        """Return the best tags, and each tag's probability at each position.

        `bias` is added to each sentence's scores, alike at every position.
        """
        scores = self.output(states) + bias
        return scores.argmax(dim=2), scores.softmax(dim=2)
