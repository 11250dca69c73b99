"""Pronounces tokens from the user's lexicon, or else with pypinyin, pykakasi or espeak-ng."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from types import ModuleType

from slu.domain import espeak
from slu.domain.languages import family
from slu.domain.text import tokens

# The phones that may stand at one position, the likeliest first.
type Phone = tuple[str, ...]
type Sound = tuple[Phone, ...]


def _merge(readings: Sequence[Sequence[str]]) -> Sound:
    """Merge into the first pronunciation the phones of the others that have its length."""
    alike = [reading for reading in readings if len(reading) == len(readings[0])]
    return tuple(tuple(dict.fromkeys(column)) for column in zip(*alike, strict=True))


class Pronouncer:
    def __init__(self, language: str, lexicon: Mapping[str, list[list[str]]] | None = None) -> None:
        self.language = language
        self._pinyin: ModuleType | None = None
        if family(language) == "zh":
            from slu.domain import pinyin  # Its dictionaries take a quarter of a second to load.

            self._pinyin = pinyin
        self._kana: ModuleType | None = None
        if family(language) == "ja":
            from slu.domain import kana

            self._kana = kana
        self.lexicon: dict[tuple[str, ...], list[list[str]]] = {}
        for word, readings in (lexicon or {}).items():
            phones = [
                self._pinyin.from_lexicon(each) if self._pinyin else each for each in readings
            ]
            self.lexicon.setdefault(tuple(tokens(word, language)), []).extend(phones)
        self._longest = max(map(len, self.lexicon), default=0)
        self._word = lru_cache(maxsize=1 << 17)(self._pronounce_word)
        self._character = lru_cache(maxsize=None)(self._pronounce_character)

    def by_token(self, words: Sequence[str]) -> list[Sound]:
        """Return the pronunciation of each token."""
        sounds: list[Sound] = []
        for is_han, group in groupby(words, self._is_han):
            run = tuple(group)
            if is_han and self._pinyin:
                sounds += map(self._character, run, self._pinyin.likely_readings(run))
            elif is_han and self._kana:
                sounds += (_merge([phones]) for phones in self._kana.readings(run))
            else:
                sounds += map(self._word, run)
        start = 0
        while self.lexicon and start < len(words):
            start += self._apply_entry(words, start, sounds)
        return sounds

    def sound(self, words: Sequence[str]) -> Sound:
        return tuple(phone for sound in self.by_token(words) for phone in sound)

    def phones(self, words: Sequence[str]) -> list[str]:
        """Return the phones of the likeliest pronunciation."""
        return [phone[0] for phone in self.sound(words)]

    def sounds(self, words: Sequence[str]) -> list[Sound]:
        """Return the phrase's pronunciation, and any others that the lexicon gives for it."""
        listed = self.lexicon.get(tuple(words), [])
        return list(dict.fromkeys([self.sound(words), *(_merge([each]) for each in listed[1:])]))

    def letters(self, word: str) -> str:
        """Return a token in the letters that hint at its sound: pinyin for a Han character."""
        return self._pinyin.first_reading(word) if self._pinyin else word

    def _apply_entry(self, words: Sequence[str], start: int, sounds: list[Sound]) -> int:
        """Put the longest lexicon entry at `start` into `sounds`, and say how far to move on."""
        for size in range(min(self._longest, len(words) - start), 0, -1):
            if readings := self.lexicon.get(tuple(words[start : start + size])):
                sound = _merge(readings)
                for k in range(size):
                    sounds[start + k] = sound[k * len(sound) // size : (k + 1) * len(sound) // size]
                return size
        return 1

    def _is_han(self, token: str) -> bool:
        """Tell whether a token's reading depends on its neighbours."""
        if self._kana:
            return bool(self._kana.is_japanese(token))
        return bool(self._pinyin and len(token) == 1 and self._pinyin.all_readings(token))

    def _pronounce_character(self, character: str, likely: str) -> Sound:
        assert self._pinyin
        syllables = [likely, *self._pinyin.all_readings(character)]
        return _merge([self._pinyin.split_syllable(syllable) for syllable in syllables])

    def _pronounce_word(self, word: str) -> Sound:
        # Among Mandarin, Latin letters are mostly said one by one, so they stand for themselves.
        phones = [] if self._pinyin else espeak.phonemes(word, self.language)
        return tuple((phone,) for phone in phones or word.upper())
