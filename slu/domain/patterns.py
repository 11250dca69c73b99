"""The `pattern` of a code: literals, classes, choices and bounded repeats, as an automaton."""

import random
import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from slu.errors import InputError

MAX_POSITIONS = 200
MAX_LENGTH = 500
MAX_NESTING = 20
START = 0

_PART = re.compile(r"\[(?:\\.|[^\\\]])+\]|\\.|\(\?:|.", re.DOTALL)
_REPEAT = re.compile(r"\?|\{(\d+)(?:,(\d+))?\}")
_MEMBER = re.compile(r"(\\.|.)(?:-(\\.|.))?", re.DOTALL)
_ESCAPES = {r"\d": string.digits, r"\s": " "}
_ALLOWED = "A pattern holds only literals, classes as [A-Z], choices as (a|b), ? and {2,4}."


class _Fragment(NamedTuple):
    first: frozenset[int]
    last: frozenset[int]
    may_be_empty: bool


_EMPTY = _Fragment(frozenset(), frozenset(), True)


def _literal(written: str) -> str:
    if written in _ESCAPES:
        return _ESCAPES[written]
    if len(written) > 1 and written[1].isalnum():
        raise InputError(f"{written} is not known. {_ALLOWED}")
    return written[-1]


def _members(written: str) -> str:
    """Return the characters of a class that is written without its brackets."""
    if written.startswith("^"):
        raise InputError(f"[^…] does not list its characters. {_ALLOWED}")
    found = ""
    for low, high in _MEMBER.findall(written):
        if not high:
            found += _literal(low)
        elif len(ends := _literal(low) + _literal(high)) == 2 and ends[0] <= ends[1]:
            found += "".join(map(chr, range(ord(ends[0]), ord(ends[1]) + 1)))
        else:
            raise InputError(f"{low}-{high} is not a rising range of characters.")
        if len(found) > MAX_LENGTH:
            raise InputError(f"a class has more than the limit of {MAX_LENGTH} characters.")
    return found


class Pattern:
    """Glushkov's automaton: each state but `START` is a position, which reads one character."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"it is longer than the limit of {MAX_LENGTH} characters.")
        self.characters = [""]
        self.follow: list[set[int]] = [set()]
        self._text = re.sub(r"^\^|(?<!\\)\$$", "", text)
        whole, end = self._choice(0, 0)
        if end < len(self._text):
            raise InputError(r"a ) closes nothing. Write \) for the character.")
        if not any(each.isalnum() for position in self.characters for each in position):
            raise InputError("it matches no letter or digit.")
        self.follow[START] = set(whole.first)
        self.final = whole.last

    def _choice(self, at: int, depth: int) -> tuple[_Fragment, int]:
        if depth > MAX_NESTING:
            raise InputError(f"it nests past the limit of {MAX_NESTING} levels.")
        options = [_EMPTY]
        while at < len(self._text) and self._text[at] != ")":
            if self._text[at] == "|":
                options.append(_EMPTY)
                at += 1
            else:
                part, at = self._repeat(at, depth)
                options[-1] = self._join(options[-1], part)
        firsts, lasts, empties = zip(*options, strict=True)
        return _Fragment(frozenset().union(*firsts), frozenset().union(*lasts), any(empties)), at

    def _repeat(self, at: int, depth: int) -> tuple[_Fragment, int]:
        atom, end = self._atom(at, depth)
        if not (repeat := _REPEAT.match(self._text, end)):
            return atom, end
        least, most = (int(repeat[1]), int(repeat[2] or repeat[1])) if repeat[1] else (0, 1)
        if not least <= most <= MAX_POSITIONS or not most or not atom.first:
            raise InputError(f"{repeat[0]} must repeat something 1 to {MAX_POSITIONS} times.")
        copies = [atom, *(self._atom(at, depth)[0] for _ in range(most - 1))]
        whole = _EMPTY
        for number, copy in reversed([*enumerate(copies)]):
            whole = self._join(copy, whole)
            whole = whole._replace(may_be_empty=whole.may_be_empty or number >= least)
        return whole, repeat.end()

    def _atom(self, at: int, depth: int) -> tuple[_Fragment, int]:
        match = _PART.match(self._text, at)
        assert match
        part, end = match[0], match.end()
        if part.startswith("("):
            inner, end = self._choice(end, depth + 1)
            if end == len(self._text):
                raise InputError(r"a ( is never closed. Write \( for the character.")
            return inner, end + 1
        if part in {*"*+?.{}[]^$\\"}:
            raise InputError(f"{part} cannot stand here. {_ALLOWED}")
        if len(self.characters) > MAX_POSITIONS:
            raise InputError(f"it expands past the limit of {MAX_POSITIONS} characters.")
        self.characters.append(_members(part[1:-1]) if part[0] == "[" else _literal(part))
        self.follow.append(set())
        position = frozenset([len(self.characters) - 1])
        return _Fragment(position, position, False), end

    def _join(self, left: _Fragment, right: _Fragment) -> _Fragment:
        for position in left.last:
            self.follow[position] |= right.first
        return _Fragment(
            left.first | right.first if left.may_be_empty else left.first,
            left.last | right.last if right.may_be_empty else right.last,
            left.may_be_empty and right.may_be_empty,
        )

    def steps(self, state: int) -> Iterator[tuple[int, str]]:
        """Yield each next state with the characters that lead to it."""
        return ((position, self.characters[position]) for position in sorted(self.follow[state]))

    def matches(self, code: str) -> bool:
        states = {START}
        for each in code:
            states = {to for state in states for to, read in self.steps(state) if each in read}
        return not states.isdisjoint(self.final)

    def draw(self, rng: random.Random) -> str:
        """Return a random code that matches."""
        code, state = "", START
        while state not in self.final or (self.follow[state] and rng.random() < 0.7):
            state, characters = rng.choice([*self.steps(state)])
            code += rng.choice(characters)
        return code
