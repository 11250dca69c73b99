"""The BLSTM encoder (Li 2019, equations 1 and 2)."""

from pathlib import Path

import torch
from torch import Tensor, nn

from slu.domain.ngrams import ORDERS
from slu.tagging.features import UNKNOWN, Batch, Vocabulary
from slu.tagging.lstm import BiLstm, open_gates
from slu.tagging.pieces import Pieces
from slu.tagging.settings import NetworkSettings

_ACOUSTIC_PROJECTION = 32


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    """Apply dropout, three times as fast on a CPU as `nn.Dropout`."""
    if not training or not rate:
        return values
    return values * torch.rand_like(values).ge_(rate).div_(max(1e-6, 1 - rate))


def _sum_bags(table: nn.EmbeddingBag, numbers: Tensor, shares: Tensor) -> Tensor:
    # ONNX has no bags, and the exporter would write a slow loop.
    if torch.onnx.is_in_onnx_export():
        return (shares[:, None] @ nn.functional.embedding(numbers, table.weight))[:, 0]
    sums: Tensor = table(numbers, per_sample_weights=shares)
    return sums


class Inputs(nn.Module):
    """Builds each token's vector from its embedding and the features that the settings ask for."""

    acoustic_mean: Tensor
    acoustic_scale: Tensor

    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        self.settings, width = settings, settings.embedding_size
        self.tokens = nn.Embedding(len(vocabulary.tokens), width)
        self.subwords = nn.EmbeddingBag(len(vocabulary.subwords), width, mode="sum")
        self.context = nn.EmbeddingBag(len(vocabulary.context), width, mode="sum")
        for table in (self.tokens, self.subwords, self.context):
            nn.init.uniform_(table.weight, -0.2, 0.2)
        self.size = width + len(vocabulary.lexicons) * ORDERS
        self.register_buffer("acoustic_mean", torch.zeros(vocabulary.acoustic_size))
        self.register_buffer("acoustic_scale", torch.ones(vocabulary.acoustic_size))
        self.acoustic = None
        if vocabulary.acoustic_size:
            self.acoustic = nn.Linear(vocabulary.acoustic_size, _ACOUSTIC_PROJECTION)
            self.size += _ACOUSTIC_PROJECTION

    def forward(self, batch: Batch[Tensor]) -> Tensor:
        settings, tokens, lexicon = self.settings, batch.tokens[batch.types], batch.lexicon
        if self.training:
            unknown = torch.rand(tokens.shape, device=tokens.device) < settings.word_dropout
            tokens = tokens.masked_fill(unknown, UNKNOWN)
            lexicon = lexicon * (torch.rand_like(lexicon[:, :, :1]) >= settings.lexicon_dropout)
        vectors = self.tokens(tokens)
        if settings.subwords:
            by_type = _sum_bags(self.subwords, batch.subwords, batch.subword_shares)
            vectors = vectors + nn.functional.embedding(batch.types, by_type)
        if self.context.num_embeddings > 1:
            vectors = (
                vectors + _sum_bags(self.context, batch.context, batch.context_shares)[:, None]
            )
        parts = [dropout(vectors, settings.dropout, self.training), lexicon]
        if self.acoustic:
            acoustic = (batch.acoustic - self.acoustic_mean) * self.acoustic_scale
            acoustic = self.acoustic(dropout(acoustic, settings.dropout, self.training)).tanh()
            parts.append(acoustic[:, None].expand(-1, tokens.shape[1], -1))
        return torch.cat(parts, dim=2)


class Encoder(nn.Module):
    """Gives `size` numbers for each token, of which the second half look backwards."""

    size: int
    # How many of them, from the first, describe the sentence when they are averaged.
    sentence_size = 0
    pieces: Pieces | None = None

    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        self.inputs = Inputs(vocabulary, settings)

    def similar(self, word: str) -> list[str]:
        """Return words that are used like one, where the encoder knows any."""
        return []

    def save(self, directory: Path) -> None:
        """Write what the encoder needs besides its weights."""


class BlstmEncoder(Encoder):
    """A BLSTM. For adversarial adaptation, one that all domains share runs beside it."""

    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__(vocabulary, settings)
        self.lstm = BiLstm(self.inputs.size, settings.hidden)
        is_shared = settings.adapt.method == "adversarial"
        self.shared = BiLstm(settings.embedding_size, settings.hidden) if is_shared else None
        self.size = 2 * settings.hidden * (1 + is_shared)
        open_gates(self)

    def forward(self, batch: Batch[Tensor]) -> Tensor:
        inputs = self.inputs(batch)
        states: Tensor = self.lstm(inputs, batch.lengths)
        if not self.shared:
            return states
        shared = self.shared(inputs[:, :, : self.inputs.settings.embedding_size], batch.lengths)
        halves = zip(states.chunk(2, dim=2), shared.chunk(2, dim=2), strict=True)
        return torch.cat([half for pair in halves for half in pair], dim=2)
