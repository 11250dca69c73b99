"""Back-off n-gram models in the ARPA format."""

import gzip
import math
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from slu.domain.text import fold, tokens
from slu.errors import InputError
from slu.files import decode

# What KenLM gives an unknown word is -100. That would let one such word outweigh all else.
_UNKNOWN_LOG10 = -7.0


class ArpaLm:
    """An ARPA model, whose words are compared without case. Chinese must be in characters."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        try:
            text = decode(gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data, path)
        except (EOFError, OSError, zlib.error):
            raise InputError(f"{path}: this gzip file is damaged or cut short.") from None
        self._grams: dict[tuple[str, ...], tuple[float, float]] = {}
        self._order = 0
        for number, line in enumerate(text.split("\n"), 1):
            fields = line.split()
            if fields == ["\\end\\"] and self._order:
                return
            if heading := re.fullmatch(r"\\(\d)-grams:", line.strip()):
                self._order = int(heading[1])
            elif self._order and fields:
                try:
                    self._add(fields)
                except ValueError:
                    raise InputError(
                        f"{path}:{number}: expected a log probability, {self._order} words and "
                        "perhaps a back-off weight."
                    ) from None
        raise InputError(f"{path}: this is no whole ARPA model: it lacks n-grams or \\end\\.")

    def _add(self, fields: list[str]) -> None:
        gram, rest = tuple(map(fold, fields[1 : self._order + 1])), fields[self._order + 1 :]
        entry = float(fields[0]), float(rest[0]) if rest else 0.0
        if len(gram) < self._order or len(rest) > 1 or math.isnan(sum(entry)):
            raise ValueError
        entry = max(entry[0], -99), max(entry[1], -99)
        self._grams[gram] = max(entry, self._grams.get(gram, entry))

    def _log10(self, gram: tuple[str, ...]) -> float:
        if gram in self._grams or len(gram) == 1:
            return self._grams.get(gram, (_UNKNOWN_LOG10,))[0]
        return self._grams.get(gram[:-1], (0, 0))[1] + self._log10(gram[1:])

    def score(self, texts: Sequence[str]) -> list[float]:
        """Return the natural log probability of each text."""
        scores = []
        for text in texts:
            known = (word if (word,) in self._grams else "<unk>" for word in tokens(text))
            words = ("<s>", *known, "</s>")
            grams = (words[max(0, end - self._order) : end] for end in range(2, len(words) + 1))
            scores.append(math.log(10) * sum(map(self._log10, grams)))
        return scores
