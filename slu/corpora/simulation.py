"""Recognition errors made up by sound, for corpora that have no recogniser output."""

import random
from collections.abc import Iterable, Sequence
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from slu.domain.pronunciation import Pronouncer

_NEIGHBOURS = 8
# A sentence draws its own rate, since real errors come in bursts.
_RATES = (0.0, 0.1, 0.2, 0.35)
_MOST_WORDS = 20_000


class Simulator:
    def __init__(self, sentences: Iterable[Sequence[str]], pronouncer: Pronouncer) -> None:
        """Errors are drawn from the words of `sentences`."""
        self.words = list(dict.fromkeys(word for each in sentences for word in each))[:_MOST_WORDS]
        self.pronouncer = pronouncer
        self.sounds = [self._phones([word]) for word in self.words]
        self._neighbours = cache(self._find_neighbours)

    def _phones(self, words: Sequence[str]) -> list[str]:
        return [phone[0] for phone in self.pronouncer.sound(words)]

    def _find_neighbours(self, said: tuple[str, ...]) -> tuple[list[str], list[float]]:
        near = process.extract(
            self._phones(said), self.sounds, scorer=Levenshtein.distance, limit=_NEIGHBOURS
        )
        others = [(self.words[k], 0.3**edits) for _, edits, k in near if (self.words[k],) != said]
        return [word for word, _ in others], [weight for _, weight in others]

    def corrupt(self, said: Sequence[str], chance: random.Random) -> list[str]:
        """Words are replaced by others that sound like them, dropped, added, or run together."""
        rate, heard, position = chance.choice(_RATES), [], 0
        while position < len(said):
            kind = chance.choices(
                ["kept", "replaced", "merged", "dropped", "added"],
                [1 - rate, *(rate * x for x in (0.7, 0.05, 0.15, 0.1))],
            )[0]
            part = tuple(said[position : position + 1 + (kind == "merged")])
            position += len(part)
            words, weights = self._neighbours(part) if kind in ("replaced", "merged") else ([], [])
            if words:
                heard += chance.choices(words, weights)
            elif kind != "dropped":
                heard += [*part, *[chance.choice(self.words)] * (kind == "added")]
        return heard
