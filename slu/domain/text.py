"""Text as tokens: characters in scripts that are written without spaces, words in the others."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import regex

from slu.domain.languages import DOTLESS_I, family
from slu.domain.numbers import spell, spell_clock_mark, spell_symbols

MAX_TOKENS = 1000

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# Marks that nobody speaks. Other symbols stay in their tokens.
_SILENT = (
    r"\s\p{Cc}\p{Pd}\p{Ps}\p{Pe}\p{Terminal_Punctuation}"
    r'¿¡"“”„«»…·＂\u200b\ufeff'
)
_CHARACTER = rf"[{UNSPACED}]\p{{M}}*"
_WORD = regex.compile(rf"{_CHARACTER}|[^\s{UNSPACED}]+")
# A mark stays where it changes a value: 2,500 and .75 and -3, and the A- of a grade.
_MEANINGFUL = (
    r"(?<=\d)[.,．](?=\d)|(?<![\w.])\.(?=\d)|(?<![\w\p{Pd}])-(?=\.?\d)"
    rf"|(?<=(?<![^{_SILENT}{UNSPACED}])(?:[a-zA-Z]|[A-Z]{{2,3}}))"
    rf"-(?!\p{{Pd}}|[^{_SILENT}{UNSPACED}])"
)
_TOKEN = regex.compile(rf"{_CHARACTER}|(?:[^{_SILENT}{UNSPACED}]|[{{}}]|{_MEANINGFUL})+")
# Spelt as words, the parts of 20-3-2015 would run together, so a date is kept as it is written.
_DATE = r"\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-(?:\d{4}|\d\d)|[23]0-[1-9]"
_TOKEN_TO_SPELL = regex.compile(
    rf"(?<![\d-])(?:{_DATE})(?![\d\p{{Cased}}-])|(?<=\d)[:：](?=\d\d)|{_TOKEN.pattern}"
)
_NAME_AND_SYMBOLS = regex.compile(r"(\p{L}+)([-+#]+)")
# Nobody says the stroke of AC/DC.
_JOINED_WORDS = regex.compile(r"\p{L}{2,}(?:/\p{L}{2,})+")
_SPACE_BY_CHARACTER = regex.compile(rf"(?<=[{UNSPACED}]\p{{M}}*) | (?=[{UNSPACED}])")
_PLAIN_WORDS, _PLAIN_CHARACTERS = re.compile("[A-Za-z ]*"), re.compile("[\u4e00-\u9fa5]*")
_QUOTES = "'‘’"
_UNWRITTEN = regex.compile(r"[\s\p{Cf}\p{Variation_Selector}]")


class Token(NamedTuple):
    """A normalised token, and the characters of the text that it stands for."""

    text: str
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """Normalise a word's case, width and Unicode form."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", word).casefold())
    return str(_UNWRITTEN.sub("", folded)).replace("’", "'").replace("i̇", "i")


def words(text: str) -> list[str]:
    """Split a text into the units that error rates count, keeping its punctuation."""
    return [fold(word) for word in _WORD.findall(text)]


@lru_cache(maxsize=1 << 16)
def _normalise(word: str, language: str | None) -> tuple[str, ...]:
    if language and family(language) in DOTLESS_I:
        word = unicodedata.normalize("NFC", word).replace("I", "ı")
    folded = fold(word.strip(_QUOTES))
    if language and folded.isdecimal():
        return tuple(map(fold, _TOKEN.findall(spell(folded, language))))
    if language and folded == ":":
        return tuple(spell_clock_mark(language))
    if language and _JOINED_WORDS.fullmatch(folded):
        return tuple(folded.split("/"))
    name = _NAME_AND_SYMBOLS.fullmatch(folded)
    if language and name and (symbols := spell_symbols(name[2], language)):
        return name[1], *symbols
    return (folded,) if folded else ()


def tokenize(text: str, language: str | None = None) -> list[Token]:
    """Fold a text and drop its punctuation. Given a language, spell out numbers and symbols."""
    return [
        Token(token, *match.span())
        for match in (_TOKEN_TO_SPELL if language else _TOKEN).finditer(text)
        for token in _normalise(match[0], language)
    ]


def tokens(text: str, language: str | None = None) -> list[str]:
    # Most names need no more than this, which is several times as fast.
    if _PLAIN_WORDS.fullmatch(text) and not ("I" in text and family(language or "") in DOTLESS_I):
        return text.lower().split()
    if _PLAIN_CHARACTERS.fullmatch(text):
        return list(text)
    written = (_TOKEN_TO_SPELL if language else _TOKEN).findall(text)
    return [token for word in written for token in _normalise(word, language)]


def too_long(count: int) -> str:
    """Return the reason to refuse an utterance of this many tokens, or an empty string."""
    message = f"it has {count} tokens, and the limit is {MAX_TOKENS}. Cut it into utterances."
    return message if count > MAX_TOKENS else ""


def join(parts: Iterable[str]) -> str:
    """Join tokens with spaces, except beside a character of an unspaced script."""
    return str(_SPACE_BY_CHARACTER.sub("", " ".join(parts)))


def normalise(text: str, language: str | None = None) -> str:
    return join(tokens(text, language))


def key_of(words: Iterable[str]) -> str:
    """Return the letters of some tokens, which do not depend on spaces and apostrophes."""
    return "".join(words).replace("'", "")


def match_key(text: str, language: str) -> str:
    """Return a key that is equal for all spellings of one value."""
    return key_of(tokens(text, language)) or text.strip()
