"""Words as the pieces that a grammar reads: runs of digits, runs of letters, and symbols."""

import unicodedata
from collections.abc import Container, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import regex

from slu.domain.text import UNSPACED, fold
from slu.values.notation import Value

# The rules that the lexer itself matches.
DIGITS, INTEGER, WORD, INITIAL, ANY = "<digits>", "<integer>", "<word>", "<initial>", "<any>"
BUILT_IN = (DIGITS, INTEGER, WORD, INITIAL, ANY)
MAX_WORD = 100

type Splitting = Literal["words", "compounds", "letters"]

_LETTERS = rf"(?:(?![{UNSPACED}])[\p{{L}}\p{{M}}])+"
_RUN = regex.compile(
    # Unicode folds 2½ to 21⁄2, whose numerator is one digit.
    rf"(?P<digits>\d+(?=\d⁄)|\d+)|(?P<letters>{_LETTERS})|[{UNSPACED}]\p{{M}}*"
    r"|(?<=\d)[-.,:/](?=\d)|(?<![\d\p{Latin}.])\.(?=\d)|(?<![\d\p{Latin}-])-(?=\.?\d)|^[:/]$"
    rf"|(?<=[{UNSPACED}]):|[%#&@*]|[^\p{{P}}]"
)
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_SHORTEST_WITH_INITIAL = 3
_SHORTEST_STEM = 3


class Terminal(NamedTuple):
    """One way to read a word from some piece on. It covers `size` pieces."""

    key: str
    size: int
    value: Value


type Pieces = tuple[tuple[Terminal, ...], ...]


def plain(word: str) -> str:
    """Fold a word, and take off its accents."""
    return (
        unicodedata.normalize("NFD", fold(word))
        .translate(_ACCENTS)
        .replace("−", "-")
        .replace("ı", "i")
    )


class Lexer:
    def __init__(self, splitting: Splitting, variants: Mapping[str, str]) -> None:
        """`variants` gives, for a character, those that are read as it."""
        self.splitting = splitting
        self._variants = {ord(each): usual for usual, other in variants.items() for each in other}
        self.vocabulary: Container[str] = ()
        self.pieces = lru_cache(maxsize=1 << 14)(self._pieces)

    def keys(self, literal: str) -> list[str]:
        """Return the pieces that match a word of a rule."""
        if literal.startswith("_") or not any(map(str.isalnum, literal)):
            return [plain(literal)] if literal else []
        runs = [run[0] for run in _RUN.finditer(plain(literal).translate(self._variants))]
        return [*"".join(runs)] if self.splitting == "letters" else runs

    def _pieces(self, word: str) -> Pieces:
        """Return the terminals that start at each piece of a word, a whole run's first."""
        if len(word) > MAX_WORD:
            return ((Terminal(ANY, 1, None),),)
        found: list[tuple[Terminal, ...]] = []
        for run in _RUN.finditer(plain(word).translate(self._variants)):
            text = run[0]
            if run["digits"]:
                digits = "".join(str(int(each)) for each in text)
                whole = [Terminal(INTEGER, 1, int(text))] * (digits == str(int(text)))
                found.append((Terminal(DIGITS, 1, digits), Terminal(ANY, 1, None), *whole))
                continue
            first, *rest = keys = self._split(text)
            terminals = [Terminal(text, len(keys), None), Terminal(ANY, len(keys), None)]
            terminals += [Terminal(first, 1, None)] * bool(rest)
            if run["letters"]:
                terminals.append(Terminal(WORD, len(keys), text.upper()))
                if len(text) >= _SHORTEST_WITH_INITIAL:
                    terminals.append(Terminal(INITIAL, len(keys), text[0].upper()))
            found += [tuple(terminals), *((Terminal(key, 1, None),) for key in rest)]
        return tuple(found)

    def _split(self, run: str) -> Sequence[str]:
        """Cut a run into a word and a suffix of the grammar, or into the words of a compound."""
        if self.splitting == "letters":
            return run
        for cut in range(len(run) - 1, _SHORTEST_STEM - 1, -1):
            if f"_{run[cut:]}" in self.vocabulary and (stem := self._compound(run[:cut])):
                return [*stem, f"_{run[cut:]}"]
        return self._compound(run) or [run]

    def _compound(self, run: str) -> list[str]:
        """Return words of the grammar that make up a run, longest first, or none."""
        if run in self.vocabulary:
            return [run]
        rests: dict[int, list[str]] = {len(run): []}
        for start in range(len(run) - 1, -1, -1) if self.splitting == "compounds" else ():
            ends = (end for end in rests if end - start >= _SHORTEST_STEM)
            if end := next((end for end in ends if run[start:end] in self.vocabulary), 0):
                rests[start] = [run[start:end], *rests[end]]
        return rests.get(0, [])
