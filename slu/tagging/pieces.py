"""Tokens as the pieces that a pretrained encoder reads."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

import msgspec
import numpy as np
import regex
from tokenizers import Tokenizer

from slu.arrays import damaged
from slu.domain.text import UNSPACED
from slu.files import read_json, read_text, write_json, write_lines
from slu.schema import convert

_TOKENIZER, _MARKS = "tokenizer.json", "marks.json"
_MOST_PIECES = 8
_LONGEST_RUN = 30
_is_unspaced = regex.compile(rf"[{UNSPACED}]").match


class Marks(msgspec.Struct):
    """What stands around a window of pieces, and the most that one holds."""

    opening: list[int]
    closing: list[int]
    padding: int
    unknown: int
    window: int


class Pieces:
    """A token is the mean of its pieces if `reads_all`, and else its first piece."""

    def __init__(self, tokenizer: str, marks: Marks, reads_all: bool) -> None:
        self.tokenizer, self.marks, self.reads_all = Tokenizer.from_str(tokenizer), marks, reads_all
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        # A user's "[SEP]" is text.
        self.tokenizer.encode_special_tokens = True
        self.split = lru_cache(maxsize=1 << 16)(self._split)

    @classmethod
    def load(cls, directory: Path, reads_all: bool) -> "Pieces":
        marks = convert(read_json(directory / _MARKS), Marks, directory / _MARKS)
        text = read_text(directory / _TOKENIZER)
        try:
            return cls(text, marks, reads_all)
        # The library raises nothing narrower.
        except Exception as error:
            raise damaged(directory / _TOKENIZER) from error

    def save(self, directory: Path) -> None:
        write_lines(directory / _TOKENIZER, [self.tokenizer.to_str()])
        write_json(directory / _MARKS, msgspec.to_builtins(self.marks))

    def _split(self, run: tuple[str, ...]) -> tuple[list[int], list[list[int]]]:
        """Return the pieces of tokens that no space parts, and the pieces of each token."""
        encoded = self.tokenizer.encode(f" {''.join(run)}", add_special_tokens=False)
        pieces = encoded.ids[: _MOST_PIECES * len(run)] or [self.marks.unknown]
        if not self.reads_all:
            return pieces, [[0]]
        places = list(enumerate(encoded.offsets[: len(pieces)]))
        return pieces, [
            [k for k, (first, last) in places if first < end and last > start] or [0]
            for start, end in pairwise(accumulate(map(len, run), initial=1))
        ]

    def _runs(self, sentence: tuple[str, ...]) -> list[tuple[str, ...]]:
        """Join the characters of unspaced scripts, so that the tokenizer finds their words."""
        runs: list[tuple[str, ...]] = []
        for token in sentence:
            is_open = self.reads_all and runs and len(runs[-1]) < _LONGEST_RUN
            if is_open and _is_unspaced(token) and _is_unspaced(runs[-1][-1]):
                runs[-1] += (token,)
            else:
                runs.append((token,))
        return runs

    def batch(self, sentences: Sequence[tuple[str, ...]]) -> tuple[np.ndarray, np.ndarray]:
        """Return each sentence's windows of pieces, padded with -1, and its tokens' shares.

        A sentence has several windows if it is longer than the encoder can read.
        """
        marks, every = self.marks, list[list[list[int]]]()
        # For each piece that is read: its sentence, its token, its window and its place there.
        places, shares = list[int](), list[float]()
        for number, sentence in enumerate(sentences):
            windows, token = [list[int]()], 0
            for pieces, by_token in map(self.split, self._runs(sentence)):
                if len(windows[-1]) + len(pieces) > marks.window:
                    windows.append([])
                start = len(marks.opening) + len(windows[-1])
                for own in by_token:
                    for k in own:
                        places += number, token, len(windows) - 1, start + k
                        shares.append(1 / len(own))
                    token += 1
                windows[-1] += pieces
            every.append([marks.opening + window + marks.closing for window in windows])
        sizes = max(map(len, every)), max(len(window) for each in every for window in each)
        ids = np.full((len(sentences), *sizes), -1)
        for number, windows in enumerate(every):
            for row, window in enumerate(windows):
                ids[number, row, : len(window)] = window
        table = np.zeros((len(sentences), max(map(len, sentences)), *sizes), np.float32)
        table[tuple(np.reshape(places, (-1, 4)).T)] = shares
        return ids, table.reshape(*table.shape[:2], -1)
