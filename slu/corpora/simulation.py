"""Recognition errors made up by sound, for corpora that have no recogniser output."""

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
    """The 3,755 characters of GB 2312's first level."""
    codes = (bytes([row, cell]) for row in range(0xB0, 0xD8) for cell in range(0xA1, 0xFF))
    return "".join(code.decode("gb2312") for code in list(codes)[:3755])


class Simulator:
    """A recogniser knows far more words than a domain, so errors are not the domain's alone."""

    def __init__(self, sentences: Iterable[Sequence[str]], pronouncer: Pronouncer) -> None:
        self.known = list(dict.fromkeys(word for each in sentences for word in each))[:_MOST_WORDS]
        others = _common_han() if pronouncer.language.startswith("zh") else ""
        self.words = list(dict.fromkeys([*self.known, *others]))
        self.pronouncer = pronouncer
        self.sounds = [pronouncer.phones([word]) for word in self.words]
        self.letters = "".join(word for word in self.known if len(word) > 1)
        self._neighbours = cache(self._find_neighbours)

    def _respell(self, word: str, chance: random.Random) -> str:
        """With one letter changed, added or dropped, or cut in two."""
        at, letter = chance.randrange(len(word)), chance.choice(self.letters)
        middle = chance.choice([letter, letter, "", letter + word[at], f" {word[at]}"])
        return word[:at] + middle + word[at + 1 :]

    def _find_neighbours(self, said: tuple[str, ...]) -> tuple[list[str], list[float]]:
        """What the words could be heard as, weighted by how alike it sounds."""
        phones, text = self.pronouncer.phones(said), " ".join(said)
        near = process.extract(phones, self.sounds, scorer=Levenshtein.distance, limit=_NEIGHBOURS)
        edits = {self.words[k]: distance for _, distance, k in near}
        if len(said[0]) > 2 and self.letters:
            chance = random.Random(text)
            for other in (self._respell(text, chance) for _ in range(_RESPELLINGS)):
                edits[other] = Levenshtein.distance(phones, self.pronouncer.phones(other.split()))
        edits.pop(text, None)
        return list(edits), [0.4**distance for distance in edits.values()]

    def corrupt(self, said: Sequence[str], chance: random.Random) -> list[str]:
        """Words are replaced by others that sound like them, run together, dropped or added."""
        rate, position = chance.choice(_RATES), 0
        heard: list[str] = []
        while position < len(said):
            is_wrong = chance.random() < rate
            kind = chance.choices(list(_ERRORS), list(_ERRORS.values()))[0] if is_wrong else "kept"
            part = tuple(said[position : position + 1 + (kind == "merged")])
            position += len(part)
            words, weights = self._neighbours(part) if kind in ("replaced", "merged") else ([], [])
            if words:
                heard += chance.choices(words, weights)[0].split()
            elif kind != "dropped":
                heard += [*part, *[chance.choice(self.known)] * (kind == "added")]
        return heard
