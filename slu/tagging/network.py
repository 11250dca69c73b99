"""One encoder under a tag decoder and a sentence classifier (Li 2019, figure 1)."""

from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from slu.tagging.crf import CrfDecoder
from slu.tagging.decoders import SoftmaxDecoder
from slu.tagging.encoder import BlstmEncoder, Encoder, dropout
from slu.tagging.features import Batch, Vocabulary
from slu.tagging.focus import FocusDecoder
from slu.tagging.prototypes import PrototypeClassifier
from slu.tagging.settings import NetworkSettings

DECODERS: dict[str, type[SoftmaxDecoder]] = {
    "softmax": SoftmaxDecoder,
    "crf": CrfDecoder,
    "focus": FocusDecoder,
}
_ATTENTION = 32


class Targets(NamedTuple):
    """A row of -1 is unknown. The last class is that of a sentence that means nothing."""

    tags: Tensor
    classes: Tensor
    cuts: Tensor


def has_quick_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))


class SentenceClassifier(nn.Module):
    """Scores each class from the states, pooled by attention from the last one."""

    def __init__(self, size: int, vocabulary: Vocabulary) -> None:
        super().__init__()
        classes = vocabulary.classes
        self.rivals = [
            k for k, item in enumerate(classes) if vocabulary.one_intent and not item.slot
        ]
        self.query = nn.Linear(size, _ATTENTION)
        self.key = nn.Linear(size, _ATTENTION, bias=False)
        self.energy = nn.Linear(_ATTENTION, 1, bias=False)
        self.output = nn.Linear(size, len(classes))
        # Most classes are absent from most sentences.
        nn.init.constant_(self.output.bias, -3)

    def forward(self, states: Tensor, batch: Batch[Tensor]) -> Tensor:
        half = states.shape[2] // 2
        ends = states[torch.arange(states.shape[0], device=states.device), batch.lengths - 1, :half]
        last = torch.cat([ends, states[:, 0, half:]], dim=1)
        energies = self.energy((self.key(states) + self.query(last)[:, None]).tanh())
        weights = energies.masked_fill(~batch.mask[:, :, None], -torch.inf).softmax(dim=1)
        scores: Tensor = self.output((weights * states).sum(dim=1))
        return scores

    def loss(self, states: Tensor, batch: Batch[Tensor], classes: Tensor) -> Tensor:
        return _binary_loss(self(states, batch), classes[:, :-1], classes[:, :-1] >= 0)

    def probabilities(self, states: Tensor, batch: Batch[Tensor]) -> tuple[Tensor, Tensor]:
        """Return each class's probability, and that of the domain: of any intent, if one is due."""
        classes = self(states, batch).sigmoid()
        if not self.rivals:
            return classes, torch.ones_like(states[:, 0, 0])
        return classes, classes[:, self.rivals].sum(dim=1).clamp(max=1)


def _binary_loss(scores: Tensor, targets: Tensor, is_known: Tensor) -> Tensor:
    return nn.functional.binary_cross_entropy_with_logits(
        scores, targets, is_known, reduction="sum"
    )


class CutDetector(nn.Module):
    """Scores a cut before each token, from its state and the one before."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.output = nn.Linear(size, 2)
        nn.init.constant_(self.output.bias, -2)

    def forward(self, states: Tensor) -> Tensor:
        after, before = self.output(states).unbind(dim=2)
        scores: Tensor = after + nn.functional.pad(before[:, :-1], (1, 0), value=-10)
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
        self.classifier: PrototypeClassifier | SentenceClassifier | None = None
        if vocabulary.prototypes:
            self.classifier = PrototypeClassifier(self.encoder.sentence_size, vocabulary)
        elif vocabulary.classes:
            self.classifier = SentenceClassifier(self.encoder.size, vocabulary)
        self.cutter = CutDetector(self.encoder.size) if vocabulary.has_cuts else None

    def encode(self, batch: Batch[Tensor], is_quick: bool = False) -> Tensor:
        """Return each token's state. `is_quick` allows half precision, where that is faster."""
        device = batch.mask.device
        # Only a transformer is large enough to gain from it.
        half = is_quick and not isinstance(self.encoder, BlstmEncoder)
        with torch.autocast(device.type, torch.bfloat16, half and has_quick_bfloat16(device)):
            states = self.encoder(batch).float()
        return dropout(states, self.rate, self.training)

    def loss(self, states: Tensor, batch: Batch[Tensor], targets: Targets) -> Tensor:
        """Return the loss of the tags, the classes and the cuts, summed over the batch."""
        rows, loss = targets.tags[:, 0] >= 0, states.new_zeros(())
        if rows.all():
            loss = self.decoder.loss(states, targets.tags, batch.mask)
        elif rows.any():
            loss = self.decoder.loss(states[rows], targets.tags[rows], batch.mask[rows])
        if self.classifier:
            loss = loss + self.classifier.loss(states, batch, targets.classes)
        if self.cutter:
            is_known = batch.mask & (targets.cuts >= 0)
            loss = loss + _binary_loss(self.cutter(states), targets.cuts, is_known)
        return loss

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        return self.outputs(self.encode(Batch(*tensors)), Batch(*tensors))

    def outputs(self, states: Tensor, batch: Batch[Tensor]) -> tuple[Tensor, ...]:
        """Return the probabilities of the classes, the domain and the cuts, then the decoder's."""
        head = self.classifier
        classes, in_domain = states[:, 0, :0], torch.ones_like(states[:, 0, 0])
        if head:
            classes, in_domain = head.probabilities(states, batch)
        cuts = self.cutter(states).sigmoid() if self.cutter else states[:, :0, 0]
        bias = states.new_zeros(())
        if isinstance(head, PrototypeClassifier):
            bias = head.tag_bias(states, batch)
        return classes, in_domain, cuts, *self.decoder(states, bias)
