"""Which lists and sentences are worth searching for spelt values."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby

import regex

from slu.domain.numerals import has_numeral
from slu.domain.ontology import Slot
from slu.domain.text import UNSPACED, fold
from slu.values.grammar import load_grammar

# In a list this long, values are so alike that people spell them and single letters decide.
_LONG_LIST = 500
_SHORTEST_RUN = 3
_HAS_NO_SPELLING = regex.compile(f"[{UNSPACED}]")


def can_be_spelt(form: str) -> bool:
    return not _HAS_NO_SPELLING.search(form)


def is_often_spelt(slot: Slot) -> bool:
    """Tell whether a slot is a long closed list of values that are mostly written in letters."""
    if not slot.closed or len(slot.values) < _LONG_LIST:
        return False
    sample = slot.values[:: len(slot.values) // _LONG_LIST]
    return 2 * sum(map(can_be_spelt, sample)) > len(sample)


@cache
def _letter_words(language: str) -> frozenset[str]:
    rules = ["alphabet", "letter_name", "double", "triple", "as_in"]
    return frozenset(map(fold, load_grammar(language).words(rules)))


@lru_cache(maxsize=1 << 16)
def _kind(word: str, language: str) -> str:
    if has_numeral([word], language):
        return "digit"
    is_letter = can_be_spelt(word) and (len(word) == 1 or word in _letter_words(language))
    return "letter" if is_letter else ""


def has_spelt_run(words: Sequence[str], language: str) -> bool:
    """Tell whether a sentence has a run of letters, their names or digits. Digits need one more."""
    runs = (
        list(run) for is_run, run in groupby((_kind(w, language) for w in words), bool) if is_run
    )
    return any(len(run) >= _SHORTEST_RUN + ("letter" not in run) for run in runs)
