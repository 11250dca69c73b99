"""Embeddings from a bidirectional LSTM language model (Li 2019, section 4)."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from slu.errors import InputError
from slu.tagging.encoder import dropout
from slu.tagging.loop import Loop, shuffled_batches
from slu.tagging.lstm import BiLstm
from slu.tagging.prediction import by_length
from slu.tagging.settings import EmbeddingSettings
from slu.tagging.word2vec import EDGE_WORD, write_vectors

FILE = "vectors.txt"
_EDGE, _UNKNOWN = range(2)
# A longer line, such as a paragraph, is cut into pieces.
_LONGEST = 100


class BiLm(nn.Module):
    """Each direction predicts its next token, through the embeddings that it reads."""

    def __init__(self, words: int, size: int, hidden: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, size)
        nn.init.uniform_(self.embedding.weight, -0.1, 0.1)
        self.lstm = BiLstm(size, hidden)
        self.projection = nn.Linear(hidden, size)
        self.bias = nn.Parameter(torch.zeros(words))

    def forward(self, lines: Sequence[list[int]]) -> Tensor:
        """Return the mean negative log-probability of a token."""
        device = self.bias.device
        rows = [torch.tensor([_EDGE, *line, _EDGE]) for line in lines]
        ids = nn.utils.rnn.pad_sequence(rows, batch_first=True).to(device)
        lengths = torch.tensor([len(row) for row in rows], device=device)
        ahead, behind = self.lstm(dropout(self.embedding(ids), 0.2, self.training), lengths).chunk(
            2, dim=2
        )
        inside = torch.arange(ids.shape[1] - 2, device=device) < lengths[:, None] - 2
        states = dropout(
            torch.cat([ahead[:, :-2][inside], behind[:, 2:][inside]]), 0.2, self.training
        )
        scores = nn.functional.linear(self.projection(states), self.embedding.weight, self.bias)
        return nn.functional.cross_entropy(scores, ids[:, 1:-1][inside].repeat(2))


def train(
    settings: EmbeddingSettings,
    size: int,
    sentences: Iterable[Sequence[str]],
    directory: Path,
    device: str,
) -> None:
    pieces = [
        tuple(line[k : k + _LONGEST]) for line in sentences for k in range(0, len(line), _LONGEST)
    ]
    pieces = list(dict.fromkeys(pieces))
    if len(pieces) < 2:
        raise InputError("the language model for the embeddings needs at least two sentences.")
    counts = Counter(token for piece in pieces for token in piece)
    words = [word for word, _ in counts.most_common(settings.vocabulary)]
    ids = {word: number for number, word in enumerate(words, _UNKNOWN + 1)}
    lines = [[ids.get(token, _UNKNOWN) for token in piece] for piece in pieces]
    random.Random(0).shuffle(lines)
    cut = min(2000, math.ceil(len(lines) / 30))
    held_out, lines = lines[:cut], lines[cut:]
    torch.manual_seed(0)
    model = BiLm(len(words) + _UNKNOWN + 1, size, settings.hidden).to(device)

    def losses(rng: random.Random) -> Iterator[Tensor]:
        return map(model, shuffled_batches(lines, len, settings.batch_size, rng))

    @torch.inference_mode()
    def evaluate() -> dict[str, float]:
        batches = [[held_out[k] for k in batch] for batch in by_length(list(map(len, held_out)))]
        loss = sum(float(model(b)) * sum(map(len, b)) for b in batches) / sum(map(len, held_out))
        return {"perplexity": math.exp(loss), "score": -loss}

    Loop(model, losses, evaluate, 0, settings.learning_rate, settings.epochs, patience=2).run(
        directory
    )
    matrix = model.embedding.weight.detach()[[_EDGE, *ids.values()]]
    write_vectors(
        directory / FILE, [EDGE_WORD, *words], (matrix - matrix.mean(dim=0)).cpu().numpy()
    )
