"""A request's own list of values, which is indexed by sound only where the request comes near."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from slu.domain.index import ValueIndex
from slu.domain.pronunciation import Pronouncer
from slu.domain.text import tokens
from slu.errors import InputError

# A request's own values for some slots.
type Lists = tuple[tuple[str, tuple[str, ...]], ...]

MAX_VALUES = 10_000
MAX_LENGTH = 200
# This many forms are pronounced for a request.
SHORTLIST = 32
# The share of a form's score that its best word gives. The mean of its words gives the rest.
_BEST_WORD = 0.6


def check_list(slot: str, values: object) -> tuple[str, ...]:
    """Return a slot's list as a tuple, or refuse it."""
    if not isinstance(values, list | tuple) or not set(map(type, values)) <= {str}:
        raise InputError(f'values: give {slot} a list of strings, such as ["Ann Lee", "Bo Park"].')
    if len(values) > MAX_VALUES:
        raise InputError(
            f"values: {slot} has {len(values)} values, and the limit is {MAX_VALUES}. "
            "Put a longer list in the model's ontology."
        )
    if max(map(len, values), default=0) > MAX_LENGTH:
        raise InputError(f"values: a value of {slot} has more than {MAX_LENGTH} characters.")
    return tuple(values)


class OwnList(ValueIndex):
    """The whole list, indexed by spelling. Any of its values may be a name."""

    def __init__(self, forms: Mapping[str, str], pronouncer: Pronouncer) -> None:
        super().__init__(forms, pronouncer)
        self._words = {form: tokens(form, self.language) for form in forms}
        self._spoken = [form for form, words in self._words.items() if words]
        self._shortlisted = lru_cache(maxsize=16)(lambda forms: Shortlisted(self, forms))

    def words(self, form: str) -> list[str]:
        return self._words[form]

    @property
    def has_names(self) -> bool:
        return True

    @cached_property
    def _letters(self) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The distinct words' letters, each word's number among those, and each form's start."""
        each = [self._words[form] for form in self._spoken]
        numbers: dict[str, int] = {}
        flat = [numbers.setdefault(word, len(numbers)) for word in chain.from_iterable(each)]
        letters = list(map(self.pronouncer.letters, numbers))
        return letters, np.array(flat), np.cumsum([0, *map(len, each)])

    def near(self, words: Iterable[str]) -> ValueIndex:
        """Return the list with the sounds of the forms that are spelt most like some words."""
        if len(self._spoken) <= SHORTLIST:
            return self
        letters, flat, first = self._letters
        queries = ["", *map(self.pronouncer.letters, words)]
        alike = process.cdist(queries, letters, scorer=Indel.normalized_similarity).max(0)[flat]
        mean = np.add.reduceat(alike, first[:-1]) / np.diff(first)
        scores = _BEST_WORD * np.maximum.reduceat(alike, first[:-1]) + (1 - _BEST_WORD) * mean
        best = np.sort(np.argsort(-scores, kind="stable")[:SHORTLIST])
        return self._shortlisted(tuple(self._spoken[number] for number in best))


class Shortlisted(ValueIndex):
    """A list of which only some forms can be found by sound. All can be found by spelling."""

    def __init__(self, whole: OwnList, pronounced: Sequence[str]) -> None:
        super().__init__(whole.forms, whole.pronouncer)
        self._whole, self._pronounced = whole, pronounced
        self.by_key, self.ngrams, self.parts = whole.by_key, whole.ngrams, whole.parts

    @property
    def whole(self) -> ValueIndex:
        return self._whole

    @property
    def pronounced(self) -> Sequence[str]:
        return self._pronounced
