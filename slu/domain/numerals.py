"""The rule that a number is never repaired to another number, nor a symbol to another symbol."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import groupby

import regex
from rapidfuzz.distance import Levenshtein

from slu.domain.numbers import has_number_words, spell, spell_ordinal, spell_symbols
from slu.domain.pronunciation import Pronouncer
from slu.domain.text import UNSPACED, tokens

_SYMBOLS = "+-#"
_ROUND = (*range(20), *range(20, 100, 10), *range(100, 1001, 100), 10_000)
_MOST_ORDINALS = 31
# Numerals that are said, but never written for a string of digits.
_SPOKEN = {"两": "2", "幺": "1", "〇": "0"}
_WRITTEN = regex.compile(rf"\d+(?:[.,]\d+)*|[{regex.escape(_SYMBOLS)}]+$")
_CODE = regex.compile(r"(?=.*\d)[\p{Lu}\d -]{4,}")
_IS_UNSPACED = regex.compile(f"[{UNSPACED}]")


@cache
def _numerals(language: str) -> dict[str, str]:
    """Map a language's number words and symbol words to their written forms."""
    found = dict(_SPOKEN)
    found |= dict(zip(spell_symbols(_SYMBOLS, language), _SYMBOLS, strict=False))
    for number in sorted({*_ROUND, *range(100)}) if has_number_words(language) else ():
        phrases = [spell(str(number), language)]
        if 0 < number <= _MOST_ORDINALS and not _IS_UNSPACED.match(phrases[0]):
            with suppress(NotImplementedError):
                phrases.append(spell_ordinal(number, language, in_digits=False))
        for words in map(tokens, phrases):
            # Other numbers of several words add only joining words, such as the y of treinta y uno.
            for word in words if len(words) == 1 or number in _ROUND else ():
                found.setdefault(word, str(number))
    return found


@lru_cache(maxsize=16)
def _homophones(pronouncer: Pronouncer) -> dict[tuple[str, ...], str]:
    """Map sounds to numerals. Characters are left out, since most sound like some numeral."""
    return {
        tuple(pronouncer.phones([word])): written
        for word, written in _numerals(pronouncer.language).items()
        if not _IS_UNSPACED.match(word)
    }


def _written(words: Sequence[str], language: str) -> list[str]:
    known = _numerals(language)
    return [
        each
        for word in words
        for each in ([known[word]] if word in known else _WRITTEN.findall(word))
    ]


def _sounds(words: Sequence[str], pronouncer: Pronouncer) -> list[tuple[str, ...]]:
    """Return each token's phones, and after them the symbols that the language has no word for."""
    return [
        (*(phone[0] for phone in sound), *word[len(word.rstrip(_SYMBOLS)) :])
        for word, sound in zip(words, pronouncer.by_token(words), strict=True)
    ]


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isascii() and word.isalpha()


def has_numeral(words: Sequence[str], language: str) -> bool:
    """Tell whether tokens hold a number or a symbol."""
    return bool(_written(words, language))


def continues_numeral(word: str, following: str, language: str) -> bool:
    """Tell whether two neighbouring tokens are parts of one number, or a letter and its symbol."""
    written = "".join(_written([following], language))
    if written and written in _SYMBOLS:
        return _is_letter(word)
    return bool(written) and "".join(_written([word], language)).isdecimal()


def is_code(form: str) -> bool:
    """Tell whether a form is digits and capitals, as `AB1 2CD` is and `lamp 1` is not."""
    return bool(_CODE.fullmatch(form))


def changes_digits(spelling: Sequence[str], value: str, language: str) -> bool:
    """Tell whether a spelling has other digits than a value. A code may lose or gain some."""
    heard, listed = (
        [each for each in text if each.isdecimal()]
        for text in ("".join(_written(spelling, language)), value)
    )
    return heard != listed and (len(heard) == len(listed) if is_code(value) else bool(listed))


def changes_numeral(hypothesis: Sequence[str], form: Sequence[str], pronouncer: Pronouncer) -> bool:
    """Tell whether taking a hypothesis for a listed form would change a number or a symbol.

    Both are tokens. It does where one number stands for another ("lamp four" for "lamp one"), where
    a number grows or shrinks ("twenty" for "twenty two"), where a symbol comes or goes ("a" for
    "a minus"), and where the letter beside either changes ("c plus" for "b plus"). Words that sound
    the same never differ, so "lamp for" may be "lamp four".
    """
    language = pronouncer.language
    if not has_numeral(form, language) and set(_written(hypothesis, language)).isdisjoint(_SYMBOLS):
        return False
    sounds = _sounds(hypothesis, pronouncer), _sounds(form, pronouncer)
    steps = Levenshtein.opcodes(*sounds)
    for is_equal, group in groupby(steps, lambda step: step.tag == "equal"):
        block = list(group)
        heard = slice(block[0].src_start, block[-1].src_end)
        start, end = block[0].dest_start, block[-1].dest_end
        if is_equal or sum(sounds[0][heard], ()) == sum(sounds[1][start:end], ()):
            continue
        ours, theirs = _written(hypothesis[heard], language), _written(form[start:end], language)
        if not ours and len(sounds[0][heard]) == 1:
            ours = list(filter(None, [_homophones(pronouncer).get(sounds[0][heard][0])]))
        beside = [*form[max(0, start - 1) : start], *form[end : end + 1]]
        are_letters = all(
            _is_letter("".join(each)) for each in (hypothesis[heard], form[start:end])
        )
        if are_letters and has_numeral(beside, language):
            return True
        if ours == theirs:
            continue
        if ours and theirs:
            return True
        is_gap = not (hypothesis[heard] and form[start:end])
        if is_gap and (has_numeral(beside, language) or set(ours + theirs) & set(_SYMBOLS)):
            return True
        if any(word[-1] in _SYMBOLS for word in (*hypothesis[heard], *form[start:end])):
            return True
    return False
