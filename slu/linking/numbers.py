"""Guards that keep a candidate from cutting a number in two, or from changing it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from slu.domain.numerals import changes_numeral, has_numeral, is_code
from slu.domain.pronunciation import Pronouncer
from slu.domain.text import tokens
from slu.values.chart import Chart, text_lattice
from slu.values.grammar import load_grammar

_LETTER = re.compile("[a-z]")


@lru_cache(maxsize=1 << 14)
def _cardinal(words: tuple[str, ...], language: str) -> int | None:
    """Return the whole number that the words are, if they are one."""
    grammar = load_grammar(language)
    chart = Chart(grammar, text_lattice(grammar, map(grammar.lexer.pieces, words)))
    ends = {end: value for end, value, *_ in reversed(chart.matches("cardinal", 0))}
    return ends.get(len(chart.lattice) - 1)


@lru_cache(maxsize=1 << 14)
def number_joints(words: tuple[str, ...], language: str) -> set[int]:
    """Return the places between two words of one number, such as "twenty" and "four"."""
    joints, start = set(), 0
    for end, word in enumerate(words, 1):
        if not has_numeral([word], language):
            start = end
        elif any(
            _cardinal(words[first:end], language) is not None
            for first in range(max(start, end - 3), end - 1)
        ):
            joints.add(end - 1)
    return joints


def _with_numerals(words: Sequence[str], start: int, end: int, language: str) -> Sequence[str]:
    """Return a span with the numeral beside each end that has none of its own."""

    def is_numeral(at: int) -> bool:
        return 0 <= at < len(words) and has_numeral([words[at]], language)

    before = is_numeral(start - 1) and not is_numeral(start)
    after = is_numeral(end) and not is_numeral(end - 1)
    return words[start - before : end + after]


def _changes_letter(heard: Sequence[str], form: Sequence[str]) -> bool:
    """Tell whether one letter stands for another at an end of a form, as "d" does in "row b"."""
    return any(
        heard[end] != form[end] and _LETTER.fullmatch(heard[end]) and _LETTER.fullmatch(form[end])
        for end in ((0, -1) if len(form) == len(heard) <= 2 else ())
    )


def renumbers(
    words: Sequence[str], start: int, end: int, form: Sequence[str], pronouncer: Pronouncer
) -> bool:
    """Tell whether a span is not a form because of a number, a symbol or a lone letter."""
    if _changes_letter(words[start:end], form):
        return True
    if not has_numeral(form, pronouncer.language):
        return changes_numeral(words[start:end], form, pronouncer)
    widened = _with_numerals(words, start, end, pronouncer.language)
    return changes_numeral(widened, form, pronouncer)


def renumbers_spelt(
    words: Sequence[str], start: int, end: int, form: str, pronouncer: Pronouncer
) -> bool:
    """Tell the same of a span that spells a form.

    A code's digits are grouped in any way, and may be lost or repeated as its letters are. Only one
    that stands for another counts.
    """
    language = pronouncer.language
    if not is_code(form):
        listed_words = tokens(form, language)
        # Among a name's letters, a number or a symbol is a letter misheard: "and" for n.
        if not has_numeral(listed_words, language):
            return changes_numeral(words[end - 1 : end], listed_words, pronouncer)
        return renumbers(words, start, end, listed_words, pronouncer)
    numbers = (
        _cardinal((word,), language) or word for word in _with_numerals(words, start, end, language)
    )
    heard, listed = (
        Counter(each for each in text if each in "123456789")
        for text in ("".join(map(str, numbers)), form)
    )
    return bool(heard - listed and listed - heard)
