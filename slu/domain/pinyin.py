"""Mandarin characters as initials and finals, without tones."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache

from pypinyin import Style, lazy_pinyin, pinyin
from pypinyin.constants import PINYIN_DICT
from pypinyin.seg.mmseg import seg

_SYLLABLE = re.compile(r"([zcs]h|[bpmfdtnlgkhjqxrzcsyw](?=[aeiouvê]))?(\D+)\d?")
_TONE_MARK = re.compile("[\u0300-\u036f]")
_NO_INITIAL = "_"


@cache
def split_syllable(syllable: str) -> tuple[str, ...]:
    """Split `zhong1` into `zh ong`. Every syllable has two phones, so that readings line up."""
    match = _SYLLABLE.fullmatch(syllable.lower().replace("ü", "v"))
    return (match[1] or _NO_INITIAL, match[2]) if match else (syllable,)


def from_lexicon(symbols: Sequence[str]) -> list[str]:
    """Return the phones of a lexicon entry, which has syllables or initials and finals."""
    phones: list[str] = []
    for symbol in symbols:
        parts = split_syllable(symbol)
        if len(phones) % 2:
            phones.append(parts[-1])
        else:
            phones += (
                [symbol.lower()] if re.fullmatch("[zcs]h|[b-df-hj-np-twxyz]", symbol) else parts
            )
    return phones


@cache
def all_readings(character: str) -> tuple[str, ...]:
    found = pinyin(character, style=Style.NORMAL, heteronym=True, errors="ignore")
    return tuple(found[0]) if found else ()


def first_reading(word: str) -> str:
    """Return a character's commonest syllable, many times as fast as `all_readings` at first."""
    marked = PINYIN_DICT.get(ord(word), word) if len(word) == 1 else word
    return _TONE_MARK.sub("", unicodedata.normalize("NFD", marked.partition(",")[0]))


@cache
def _word_readings(word: str) -> list[str]:
    return list(lazy_pinyin(word))


@lru_cache(maxsize=1 << 14)
def likely_readings(characters: Sequence[str]) -> list[str]:
    """Return one syllable for each character, chosen by the word that it stands in."""
    if all(len(all_readings(character)) == 1 for character in characters):
        return [all_readings(character)[0] for character in characters]
    # As `lazy_pinyin`, which spends most of its time on taking the tones off words it has met.
    return [each for word in seg.cut("".join(characters)) for each in _word_readings(word)]
