"""Looks up the forms of one lexicon by spelling or by sound."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from slu.arrays import Arrays
from slu.domain import ngrams, trie
from slu.domain.cache import FOLDER, cached
from slu.domain.numerals import changes_numeral
from slu.domain.pronunciation import Phone, Pronouncer, Sound
from slu.domain.text import match_key, tokens
from slu.errors import InputError

# Matching through a polyphone's less likely reading costs a little, so that the likely one wins.
OTHER_READING = 0.125
_MOST_UNCACHED = 1000


class Match(NamedTuple):
    """`distance` counts phone edits, and `relative` divides it by the hypothesis's phones."""

    value: str
    distance: float
    relative: float


def _pronounce(forms: Sequence[str], pronouncer: Pronouncer) -> Arrays:
    symbols: dict[Phone, int] = {}
    sequences, owners = [], []
    for number, form in enumerate(forms):
        for sound in filter(None, pronouncer.sounds(tokens(form, pronouncer.language))):
            sequences.append([symbols.setdefault(phone, len(symbols)) for phone in sound])
            owners.append(number)
    built = trie.build(sequences)
    return built._asdict() | {
        "entries": np.array(owners, np.int32)[built.entries],
        "symbols": np.array([" ".join(phone) for phone in symbols], np.str_),
    }


class SoundIndex:
    """A trie of the forms' pronunciations, whose entries number the forms."""

    def __init__(self, forms: list[str], arrays: Arrays) -> None:
        self.forms = forms
        self.symbols = [tuple(phone.split()) for phone in arrays.get("symbols", ())]
        self.trie = trie.Trie(*(arrays.get(name, np.zeros(0)) for name in trie.Trie._fields))
        if not self.trie.is_sound(len(self.symbols), len(forms)):
            raise InputError(f"the ontology's {FOLDER} directory is damaged. Delete it.")
        self._columns: dict[Phone, trie.Costs] = {}

    def costs(self, sound: Sound) -> trie.Costs:
        """Return the substitution cost of each trie symbol at each position of `sound`."""
        for phone in sound:
            if phone not in self._columns:
                prices = [substitution(phone, symbol) for symbol in self.symbols]
                self._columns[phone] = np.array(prices, np.float32)
        return np.array([self._columns[phone] for phone in sound]).T.copy()


def substitution(one: Phone, other: Phone) -> float:
    if one[0] == other[0]:
        return 0
    return 1 if set(one).isdisjoint(other) else OTHER_READING


class ValueIndex:
    def __init__(
        self, forms: Mapping[str, str], pronouncer: Pronouncer, cache: Path | None = None
    ) -> None:
        """`forms` maps each value and synonym to the value that it means."""
        self.cache = cache if len(forms) > _MOST_UNCACHED else None
        self.forms = forms
        self.pronouncer = pronouncer
        self.language = pronouncer.language

    @cached_property
    def by_key(self) -> dict[str, str]:
        """Map match keys to values. Of forms that normalise alike, the first listed wins."""
        return {
            match_key(form, self.language): value for form, value in reversed([*self.forms.items()])
        }

    @cached_property
    def by_sound(self) -> SoundIndex:
        forms = list(self.forms)
        sources = ["sounds", self.language, repr(self.pronouncer.lexicon), *forms]
        return SoundIndex(
            forms, cached(self.cache, sources, lambda: _pronounce(forms, self.pronouncer))
        )

    @cached_property
    def ngrams(self) -> ngrams.Hashes:
        def build() -> Arrays:
            return {"hashes": ngrams.collect(tokens(form, self.language) for form in self.forms)}

        return cached(self.cache, ["ngrams", self.language, *self.forms], build)["hashes"]

    def lookup(self, hypothesis: str) -> str | None:
        """Return the value that is spelt like a hypothesis. The exact spelling wins."""
        return self.forms.get(hypothesis) or self.by_key.get(match_key(hypothesis, self.language))

    def nearest(self, hypothesis: str, threshold: float) -> Match | None:
        """Find the nearest value by sound (`minEditDist` of Algorithm 1).

        Ties go to the nearest spelling, and then to the first listed. There is no match if the
        nearest value has another number or symbol.
        """
        words = tokens(hypothesis, self.language)
        sound = self.pronouncer.sound(words)
        index = self.by_sound
        if not sound:
            return None
        distance, entries = trie.nearest(
            index.trie, index.costs(sound), threshold * len(sound) + 1e-6
        )
        forms = [
            form
            for form in (index.forms[entry] for entry in sorted(entries))
            if not changes_numeral(words, tokens(form, self.language), self.pronouncer)
        ]
        if not forms:
            return None
        key = match_key(hypothesis, self.language)
        form = min(
            forms, key=lambda form: Levenshtein.distance(key, match_key(form, self.language))
        )
        return Match(self.forms[form], distance, distance / len(sound))
