"""The forms of one lexicon, found by spelling or by sound."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from slu.domain import trie
from slu.domain.pronunciation import Phone, Pronouncer, Sound
from slu.domain.text import match_key, tokens

# Matching through a polyphone's less likely reading costs a little, so that the likely one wins.
OTHER_READING = 0.125


class Match(NamedTuple):
    """`distance` counts phone edits, and `relative` divides it by the phones that were heard."""

    value: str
    distance: float
    relative: float


class SoundIndex:
    """A trie of the forms' pronunciations."""

    def __init__(self, forms: list[str], pronouncer: Pronouncer) -> None:
        symbols: dict[Phone, int] = {}
        sequences = []
        self.forms = []
        for form in forms:
            for sound in pronouncer.sounds(tokens(form, pronouncer.language)):
                if sound:
                    sequences.append([symbols.setdefault(phone, len(symbols)) for phone in sound])
                    self.forms.append(form)
        self.symbols = list(symbols)
        self.trie = trie.build(sequences)
        self._columns: dict[Phone, trie.Costs] = {}

    def costs(self, sound: Sound) -> trie.Costs:
        """The price of each of the trie's symbols at each position of `sound`."""
        for phone in sound:
            if phone not in self._columns:
                prices = [substitution(phone, symbol) for symbol in self.symbols]
                self._columns[phone] = np.array(prices, np.float32)
        return np.stack([self._columns[phone] for phone in sound], axis=1)


def substitution(one: Phone, other: Phone) -> float:
    if one[0] == other[0]:
        return 0
    return 1 if set(one).isdisjoint(other) else OTHER_READING


class ValueIndex:
    def __init__(self, forms: Mapping[str, str], pronouncer: Pronouncer) -> None:
        """`forms` maps what can be said to the value that it means."""
        self.forms = forms
        self.pronouncer = pronouncer
        self.language = pronouncer.language

    @cached_property
    def by_key(self) -> dict[str, str]:
        """Of forms that normalise alike, the first in the lexicon."""
        return {
            match_key(form, self.language): value for form, value in reversed([*self.forms.items()])
        }

    @cached_property
    def by_sound(self) -> SoundIndex:
        return SoundIndex(list(self.forms), self.pronouncer)

    def lookup(self, heard: str) -> str | None:
        """The value that is spelt like this. The exact spelling wins."""
        return self.forms.get(heard) or self.by_key.get(match_key(heard, self.language))

    def nearest(self, heard: str, threshold: float) -> Match | None:
        """`minEditDist` of Algorithm 1. Ties go to the nearest spelling, then to the first listed."""
        sound = self.pronouncer.sound(tokens(heard, self.language))
        index = self.by_sound
        if not sound:
            return None
        distance, entries = trie.nearest(
            index.trie, index.costs(sound), threshold * len(sound) + 1e-6
        )
        if not entries:
            return None
        key = match_key(heard, self.language)
        form = min(
            (index.forms[entry] for entry in sorted(entries)),
            key=lambda form: Levenshtein.distance(key, match_key(form, self.language)),
        )
        return Match(self.forms[form], distance, distance / len(sound))
