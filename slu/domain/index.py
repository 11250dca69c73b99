"""Looks up the forms of one lexicon by spelling or by sound."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz.distance import Levenshtein

from slu.arrays import Arrays
from slu.domain import ngrams, trie
from slu.domain.cache import FOLDER, cached
from slu.domain.numerals import changes_numeral, has_numeral
from slu.domain.pronunciation import Phone, Pronouncer, Sound
from slu.domain.text import key_of, match_key, tokens
from slu.errors import InputError

# Matching through a polyphone's less likely reading costs a little, so that the likely one wins.
OTHER_READING = 0.125
# In the place of a value, for a part that several names have.
AMBIGUOUS = ""
_MOST_UNCACHED = 1000
# In a longer list hardly any part belongs to one name alone.
_MOST_NAMES = 50_000
_LONGEST_NAME = 6
_NAME = regex.compile(r"\p{Lu}\D*\s\p{Lu}\D*")


class Match(NamedTuple):
    """`distance` counts phone edits, and `relative` divides it by the hypothesis's phones."""

    value: str
    distance: float
    relative: float


def _parts(words: Sequence[str]) -> Iterator[Sequence[str]]:
    """Yield the shorter runs of a name's tokens. A lone letter or character is no part."""
    for size in range(1, len(words) if len(words) <= _LONGEST_NAME else 0):
        for start in range(len(words) - size + 1):
            if size > 1 or len(words[start]) > 1:
                yield words[start : start + size]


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

    def words(self, form: str) -> list[str]:
        return tokens(form, self.language)

    @property
    def whole(self) -> "ValueIndex":
        """The index that stands for the list, for caches of what depends on its forms alone."""
        return self

    @property
    def pronounced(self) -> Sequence[str]:
        """The forms that can be found by sound."""
        return list(self.forms)

    @property
    def has_names(self) -> bool:
        """Whether most forms are capitalised words, as "Ann Lee" is and "fast food" is not."""
        if len(self.forms) > _MOST_NAMES:
            return False
        return 2 * sum(bool(_NAME.fullmatch(form)) for form in self.forms) > len(self.forms)

    @cached_property
    def by_key(self) -> dict[str, str]:
        """Map match keys to values. Of forms that normalise alike, the first listed wins."""
        return {
            key_of(self.words(form)) or form.strip(): value
            for form, value in reversed([*self.forms.items()])
        }

    @cached_property
    def parts(self) -> dict[str, str]:
        """Map the keys of the parts of names to their values, or to `AMBIGUOUS`."""
        found: dict[str, str] = {}
        for form, value in self.forms.items() if self.has_names else ():
            for key in map(key_of, _parts(self.words(form))):
                found[key] = value if found.get(key, value) == value else AMBIGUOUS
        return found

    @cached_property
    def _parts_by_sound(self) -> dict[tuple[str, ...], str]:
        found: dict[tuple[str, ...], str] = {}
        for form in self.pronounced if self.parts else ():
            for part in _parts(self.words(form)):
                sound, value = tuple(self.pronouncer.phones(part)), self.parts[key_of(part)]
                found[sound] = value if found.get(sound, value) == value else AMBIGUOUS
        return found

    @cached_property
    def by_sound(self) -> SoundIndex:
        forms = list(self.pronounced)
        sources = ["sounds", self.language, repr(self.pronouncer.lexicon), *forms]
        return SoundIndex(
            forms, cached(self.cache, sources, lambda: _pronounce(forms, self.pronouncer))
        )

    @cached_property
    def ngrams(self) -> ngrams.Hashes:
        def build() -> Arrays:
            return {"hashes": ngrams.collect(map(self.words, self.forms))}

        return cached(self.cache, ["ngrams", self.language, *self.forms], build)["hashes"]

    def named_by_part(self, words: Sequence[str], by_sound: bool = True) -> str | None:
        """Return the name that has a part spelt or pronounced like the words, or `AMBIGUOUS`."""
        if not self.parts or has_numeral([w for w in words if len(w) > 1], self.language):
            return None
        if (value := self.parts.get(key_of(words))) is not None or not by_sound:
            return value
        return self._parts_by_sound.get(tuple(self.pronouncer.phones(words)))

    def lookup(self, hypothesis: str) -> str | None:
        """Return the value that is spelt like a hypothesis. The exact spelling wins."""
        return self.forms.get(hypothesis) or self.by_key.get(match_key(hypothesis, self.language))

    def nearest(
        self, hypothesis: str, threshold: float, without: Sequence[int] = ()
    ) -> Match | None:
        """Find the nearest value by sound (`minEditDist` of Algorithm 1).

        Ties go to the nearest spelling, and then to the first listed. There is no match if the
        nearest value has another number or symbol. `without` numbers forms to pass over.
        """
        words = tokens(hypothesis, self.language)
        sound = self.pronouncer.sound(words)
        index = self.by_sound
        if not sound:
            return None
        distance, entries = trie.nearest(
            index.trie, index.costs(sound), threshold * len(sound) + 1e-6, without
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
