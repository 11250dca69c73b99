"""Japanese characters as phones, by the readings of the words that they stand in."""

import re
from functools import lru_cache
from itertools import pairwise

import pykakasi
import regex

is_japanese = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー々]+").fullmatch
_PHONE = re.compile("[sc]h|ts|[a-z]")
_CONVERTER = pykakasi.kakasi()


def hiragana(text: str) -> str:
    return "".join(word["hira"] for word in _CONVERTER.convert(text))


@lru_cache(maxsize=1 << 14)
def readings(run: tuple[str, ...]) -> list[list[str]]:
    """Return each token's phones. A word's are shared evenly among its characters."""
    by_character: list[list[str]] = []
    for word in _CONVERTER.convert("".join(run)):
        # A long o is written ou in kanji and hiragana, and oo in katakana.
        phones, size = _PHONE.findall(word["hepburn"].replace("ou", "oo")), len(word["orig"])
        phones = phones or list(word["orig"])
        edges = (-(-k * len(phones) // size) for k in range(size + 1))
        by_character += [phones[start:end] or phones[-1:] for start, end in pairwise(edges)]
    # The library drops characters that it does not know, and then nothing lines up.
    if len(by_character) != sum(map(len, run)):
        half = len(run) // 2
        return readings(run[:half]) + readings(run[half:]) if half else [[run[0]]]
    each = iter(by_character)
    return [[phone for _ in token for phone in next(each)] for token in run]
