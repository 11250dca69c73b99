"""The peer: a tagger as it is usually written in PyTorch.

A packed `nn.LSTM`, batches of 32 by length, fused Adam, and `pytorch-crf`.
"""

import torch
from torch import Tensor, nn
from torch.nn.utils import rnn
from torchcrf import CRF

_TAG_EMBEDDING = 32


class PlainTagger(nn.Module):
    def __init__(self, words: int, tags: int, decoder: str, size: int, hidden: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, size)
        nn.init.uniform_(self.embedding.weight, -0.2, 0.2)
        self.lstm = nn.LSTM(size, hidden, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.5)
        self.crf = CRF(tags, batch_first=True) if decoder == "crf" else None
        self.focus = (
            nn.LSTM(2 * hidden + _TAG_EMBEDDING, hidden, batch_first=True)
            if decoder == "focus"
            else None
        )
        self.tags = nn.Embedding(tags + 1, _TAG_EMBEDDING)
        self.output = nn.Linear(hidden if self.focus else 2 * hidden, tags)

    def encode(self, sentences: list[Tensor]) -> tuple[Tensor, Tensor]:
        device = self.output.weight.device
        ids = rnn.pad_sequence(sentences, batch_first=True).to(device)
        lengths = torch.tensor(list(map(len, sentences)))
        if self.training:
            ids = ids.masked_fill(torch.rand(ids.shape, device=device) < 0.05, 0)
        packed = rnn.pack_padded_sequence(self.dropout(self.embedding(ids)), lengths, True, False)
        states = rnn.pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]
        return self.dropout(states), (torch.arange(ids.shape[1]) < lengths[:, None]).to(device)

    def loss(self, sentences: list[Tensor], gold: list[Tensor]) -> Tensor:
        states, mask = self.encode(sentences)
        tags = rnn.pad_sequence(gold, batch_first=True).to(mask.device)
        if self.focus:
            before = self.tags(
                nn.functional.pad(tags[:, :-1], (1, 0), value=self.output.out_features)
            )
            packed = rnn.pack_padded_sequence(
                torch.cat([states, before], 2), list(map(len, gold)), True, False
            )
            states = rnn.pad_packed_sequence(self.focus(packed)[0], batch_first=True)[0]
        scores = self.output(states)
        if self.crf:
            return -self.crf(scores, tags, mask, reduction="mean")
        return nn.functional.cross_entropy(scores[mask], tags[mask], reduction="sum") / len(tags)

    @torch.no_grad()
    def tag(self, sentences: list[Tensor]) -> list[list[int]]:
        states, mask = self.encode(sentences)
        if self.crf:
            return self.crf.decode(self.output(states), mask)
        if self.focus:
            start = torch.full((len(states), 1), self.output.out_features, device=mask.device)
            chosen, memory = [start], None
            for step in states.split(1, dim=1):
                output, memory = self.focus(torch.cat([step, self.tags(chosen[-1])], 2), memory)
                chosen.append(self.output(output).argmax(2))
            tags = torch.cat(chosen[1:], 1)
        else:
            tags = self.output(states).argmax(2)
        return [
            row[: len(sentence)] for row, sentence in zip(tags.tolist(), sentences, strict=True)
        ]
