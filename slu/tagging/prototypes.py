"""Sentence classes by the cosine to class vectors, which a few examples are enough to place."""

import torch
from torch import Tensor, nn

from slu.tagging.features import Batch, Vocabulary

_SCALE = 10.0
# At the start, a class that is not an intent is as likely as not at this cosine.
_EVEN = 0.8
# How much less likely a label is beside an intent that training never had it with.
_UNSEEN_LABEL = 0.02
ABSENT = -1e4


class PrototypeClassifier(nn.Module):
    """One softmax chooses among the sets of intents and the topics outside the domain.

    Each other class has a sigmoid of its own. `vectors` has the rows of `Vocabulary.prototypes`,
    then of the topics, then of the classes. `offsets` rule out the topics that the domain covers.
    """

    centre: Tensor
    offsets: Tensor
    members: Tensor
    # Whether a sentence of each kind has been seen with each label.
    has_label: Tensor

    def __init__(self, size: int, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.inside, classes = len(vocabulary.prototypes), len(vocabulary.classes)
        rivals = self.inside + vocabulary.topics
        self.vectors = nn.Parameter(torch.randn(rivals + classes, size))
        self.bias = nn.Parameter(torch.zeros(classes))
        self.register_buffer("centre", torch.zeros(size))
        self.register_buffer("offsets", torch.zeros(rivals))
        self.register_buffer("has_label", torch.ones(self.inside, len(vocabulary.labels)))
        # The intents of each rival, and in the last column whether it is outside the domain.
        members = torch.zeros(rivals, classes + 1)
        for row, intents in enumerate(vocabulary.prototypes):
            members[row, intents] = 1
        members[self.inside :, -1] = 1
        self.register_buffer("members", members, persistent=False)

    def pool(self, states: Tensor, batch: Batch[Tensor]) -> Tensor:
        states = states[:, :, : len(self.centre)]
        return (states * batch.mask[:, :, None]).sum(dim=1) / batch.lengths[:, None]

    def forward(self, states: Tensor, batch: Batch[Tensor]) -> tuple[Tensor, Tensor]:
        sentences = nn.functional.normalize(self.pool(states, batch) - self.centre)
        scores = _SCALE * sentences @ nn.functional.normalize(self.vectors).T
        rivals, others = scores.split([len(self.offsets), len(self.bias)], dim=1)
        return rivals + self.offsets, others - _SCALE * _EVEN + self.bias

    def loss(self, states: Tensor, batch: Batch[Tensor], classes: Tensor) -> Tensor:
        rivals, others = self(states, batch)
        is_rival, is_known = self.members.any(dim=0), classes[:, 0] >= 0
        fits = torch.cdist(classes * is_rival, self.members, p=1) == 0
        # A set of intents that training lacked has no row.
        rows = is_known & fits.any(dim=1)
        chosen = rivals[rows].log_softmax(dim=1).masked_fill(~fits[rows], ABSENT).logsumexp(dim=1)
        weights = (is_known & (classes[:, -1] == 0))[:, None] & ~is_rival[:-1]
        bce = nn.functional.binary_cross_entropy_with_logits
        loss: Tensor = bce(others, classes[:, :-1], weights, reduction="sum") - chosen.sum()
        return loss

    def probabilities(self, states: Tensor, batch: Batch[Tensor]) -> tuple[Tensor, Tensor]:
        """Return each class's probability given the domain, and the probability of the domain."""
        rivals, others = self(states, batch)
        members = self.members[: self.inside, :-1]
        intents = rivals[:, : self.inside].softmax(dim=1) @ members
        in_domain = rivals.softmax(dim=1)[:, : self.inside].sum(dim=1)
        return torch.where(members.any(dim=0), intents, others.sigmoid()), in_domain

    def tag_bias(self, states: Tensor, batch: Batch[Tensor]) -> Tensor:
        """Return a penalty for each tag whose label training never had beside the likely intents.

        A few examples are fitted without this knowledge, so a network does not learn it by itself.
        """
        seen = self(states, batch)[0][:, : self.inside].softmax(dim=1) @ self.has_label
        begins = (seen + _UNSEEN_LABEL * (1 - seen)).log()
        bias = torch.stack([begins, torch.zeros_like(begins)], dim=2).flatten(1)
        return nn.functional.pad(bias, (1, 0))[:, None]
