"""Simulates recognition errors by sound, for corpora that have no recogniser output."""

import random
from collections.abc import Iterable, Sequence
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from slu.domain.pronunciation import Pronouncer

_NEIGHBOURS = 8
_RESPELLINGS = 12
_MOST_WORDS = 20_000
# A sentence draws its own rate, since real errors come in bursts.
_RATES = (0.0, 0.1, 0.2, 0.35)
_ERRORS = {"replaced": 0.75, "merged": 0.05, "dropped": 0.1, "added": 0.1}


def _common_han() -> str:
    """Return the 3,755 characters of GB 2312's first level."""
    codes = (bytes([row, cell]) for row in range(0xB0, 0xD8) for cell in range(0xA1, 0xFF))
    return "".join(code.decode("gb2312") for code in list(codes)[:3755])


class Simulator:
    """Corrupts sentences, also with words outside the domain, as a real recogniser does."""

    def __init__(self, sentences: Iterable[Sequence[str]], pronouncer: Pronouncer) -> None:
        self.known = list(dict.fromkeys(word for each in sentences for word in each))[:_MOST_WORDS]
        others = _common_han() if pronouncer.language.startswith("zh") else ""
        self.words = list(dict.fromkeys([*self.known, *others]))
        self.pronouncer = pronouncer
        self.sounds = [pronouncer.phones([word]) for word in self.words]
        self.letters = "".join(word for word in self.known if len(word) > 1)
        self._neighbours = cache(self._find_neighbours)

    def _respell(self, word: str, rng: random.Random) -> str:
        """Change, add or drop one letter of a word, or cut the word in two."""
        at, letter = rng.randrange(len(word)), rng.choice(self.letters)
        middle = rng.choice([letter, letter, "", letter + word[at], f" {word[at]}"])
        return word[:at] + middle + word[at + 1 :]

    def _find_neighbours(self, reference: tuple[str, ...]) -> tuple[list[str], list[float]]:
        """Return what the words could be misrecognised as, weighted by how alike it sounds."""
        phones, text = self.pronouncer.phones(reference), " ".join(reference)
        near = process.extract(phones, self.sounds, scorer=Levenshtein.distance, limit=_NEIGHBOURS)
        edits = {self.words[k]: distance for _, distance, k in near}
        if len(reference[0]) > 2 and self.letters:
            rng = random.Random(text)
            for other in (self._respell(text, rng) for _ in range(_RESPELLINGS)):
                edits[other] = Levenshtein.distance(phones, self.pronouncer.phones(other.split()))
        edits.pop(text, None)
        return list(edits), [0.4**distance for distance in edits.values()]

    def corrupt(self, reference: Sequence[str], rng: random.Random) -> list[str]:
        """Replace words with others that sound like them, and merge, drop or add some."""
        rate, position = rng.choice(_RATES), 0
        hypothesis: list[str] = []
        while position < len(reference):
            is_wrong = rng.random() < rate
            kind = rng.choices(list(_ERRORS), list(_ERRORS.values()))[0] if is_wrong else "kept"
            part = tuple(reference[position : position + 1 + (kind == "merged")])
            position += len(part)
            words, weights = self._neighbours(part) if kind in ("replaced", "merged") else ([], [])
            if words:
                hypothesis += rng.choices(words, weights)[0].split()
            elif kind != "dropped":
                hypothesis += [*part, *[rng.choice(self.known)] * (kind == "added")]
        return hypothesis
