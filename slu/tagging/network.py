"""One encoder under a tag decoder and a sentence classifier (Li 2019, figure 1)."""

from pathlib import Path

import torch
from torch import Tensor, nn

from slu.tagging.crf import CrfDecoder
from slu.tagging.decoders import SoftmaxDecoder
from slu.tagging.encoder import BlstmEncoder, Encoder, dropout
from slu.tagging.features import Batch, Vocabulary
from slu.tagging.focus import FocusDecoder
from slu.tagging.settings import NetworkSettings

DECODERS: dict[str, type[SoftmaxDecoder]] = {
    "softmax": SoftmaxDecoder,
    "crf": CrfDecoder,
    "focus": FocusDecoder,
}
_ATTENTION = 32


class SentenceClassifier(nn.Module):
    """Scores each class from the states, pooled by attention from the last one."""

    def __init__(self, size: int, classes: int) -> None:
        super().__init__()
        self.query = nn.Linear(size, _ATTENTION)
        self.key = nn.Linear(size, _ATTENTION, bias=False)
        self.energy = nn.Linear(_ATTENTION, 1, bias=False)
        self.output = nn.Linear(size, classes)
        # Most classes are absent from most sentences.
        nn.init.constant_(self.output.bias, -3)

    def forward(self, states: Tensor, batch: Batch) -> Tensor:
        half = states.shape[2] // 2
        ends = states[torch.arange(len(states), device=states.device), batch.lengths - 1, :half]
        last = torch.cat([ends, states[:, 0, half:]], dim=1)
        energies = self.energy((self.key(states) + self.query(last)[:, None]).tanh())
        weights = energies.masked_fill(~batch.mask[:, :, None], -torch.inf).softmax(dim=1)
        scores: Tensor = self.output((weights * states).sum(dim=1))
        return scores


class Network(nn.Module):
    def __init__(
        self, vocabulary: Vocabulary, settings: NetworkSettings, saved: Path | None
    ) -> None:
        super().__init__()
        self.rate = settings.dropout
        self.encoder: Encoder
        if settings.encoder:
            from slu.tagging.pretrained import TransformerEncoder  # It takes seconds to import.

            self.encoder = TransformerEncoder(vocabulary, settings, saved)
        else:
            self.encoder = BlstmEncoder(vocabulary, settings)
        self.decoder = DECODERS[settings.decoder](self.encoder.size, 2 * len(vocabulary.labels) + 1)
        classes = len(vocabulary.classes)
        self.classifier = SentenceClassifier(self.encoder.size, classes) if classes else None

    def encode(self, batch: Batch) -> Tensor:
        return dropout(self.encoder(batch), self.rate, self.training)

    def loss(self, states: Tensor, batch: Batch, tags: Tensor, classes: Tensor) -> Tensor:
        """Return the loss of the tags and the classes, summed over the batch."""
        loss = self.decoder.loss(states, tags, batch.mask)
        if self.classifier:
            scores = self.classifier(states, batch)
            loss = loss + nn.functional.binary_cross_entropy_with_logits(
                scores, classes, classes >= 0, reduction="sum"
            )
        return loss

    def decode(self, states: Tensor, batch: Batch, beam: int) -> tuple[Tensor, Tensor, Tensor]:
        """Return the tags, the tag marginals and the class probabilities."""
        classes = self.classifier(states, batch).sigmoid() if self.classifier else states[:, 0, :0]
        return *self.decoder.decode(states, batch.mask, beam), classes
