"""Text as tokens: characters in scripts that are written without spaces, words in the others."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import regex

from slu.domain.numbers import spell

MAX_TOKENS = 1000

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# Marks that nobody speaks. Other symbols stay in their tokens.
_SILENT = (
    r"\s\p{Cc}\p{Pd}\p{Ps}\p{Pe}\p{Terminal_Punctuation}"
    r'¿¡"“”„«»…·＂\u200b\ufeff'
)
_CHARACTER = rf"[{_UNSPACED}]\p{{M}}*"
_WORD = regex.compile(rf"{_CHARACTER}|[^\s{_UNSPACED}]+")
_TOKEN = regex.compile(
    rf"{_CHARACTER}|(?:[^{_SILENT}{_UNSPACED}]|[{{}}]|(?<=\d)[.,．](?=\d)|(?<![\w\p{{Pd}}])-(?=\d))+"
)
_SPACE_BY_CHARACTER = regex.compile(rf"(?<=[{_UNSPACED}]\p{{M}}*) | (?=[{_UNSPACED}])")
_QUOTES = "'‘’"
_UNWRITTEN = regex.compile(r"[\s\p{Cf}\p{Variation_Selector}]")


class Token(NamedTuple):
    """A normalised token, and the characters of the text that it stands for."""

    text: str
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """One spelling for all cases, widths and Unicode forms of a word."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", word).casefold())
    return str(_UNWRITTEN.sub("", folded)).replace("’", "'")


def words(text: str) -> list[str]:
    """The units that error rates count. Nothing is dropped."""
    return [fold(word) for word in _WORD.findall(text)]


@lru_cache(maxsize=1 << 16)
def _normalise(word: str, language: str | None) -> tuple[str, ...]:
    folded = fold(word.strip(_QUOTES))
    if language and folded.isdecimal():
        return tuple(map(fold, _TOKEN.findall(spell(folded, language))))
    return (folded,) if folded else ()


def tokenize(text: str, language: str | None = None) -> list[Token]:
    """What models read: folded, without punctuation, and given a language, with numbers spelt."""
    return [
        Token(token, *match.span())
        for match in _TOKEN.finditer(text)
        for token in _normalise(match[0], language)
    ]


def tokens(text: str, language: str | None = None) -> list[str]:
    return [token for word in _TOKEN.findall(text) for token in _normalise(word, language)]


def too_long(count: int) -> str:
    """Why an utterance of this many tokens is refused, if it is."""
    message = f"it has {count} tokens, and the limit is {MAX_TOKENS}. Cut it into utterances."
    return message if count > MAX_TOKENS else ""


def join(parts: Iterable[str]) -> str:
    """Tokens as text, with no space beside a character of an unspaced script."""
    return str(_SPACE_BY_CHARACTER.sub("", " ".join(parts)))


def match_key(text: str, language: str) -> str:
    """What two spellings of one value share."""
    return "".join(tokens(text, language)).replace("'", "") or text.strip()
