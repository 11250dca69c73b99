"""Codes: runs of spelt characters that a pattern allows."""

import random
from functools import cache
from heapq import heappop, heappush
from itertools import groupby

from slu.domain.numbers import spell
from slu.domain.patterns import START, Pattern
from slu.domain.text import join
from slu.values.chart import Chart, Match, Path
from slu.values.grammar import Grammar
from slu.values.lexer import plain
from slu.values.notation import Choice, Constant, Word

ANY_CODE = "[A-Z0-9]{1,20}"
# An optional space or hyphen is left out of the first reading.
_SEPARATOR_COST = 0.1
# Each state of the pattern keeps this many of the cheapest codes at each node.
_BEAM = 5


class CodeReader:
    def __init__(self, pattern: str) -> None:
        self.pattern = Pattern(pattern)
        self._steps = cache(self._find_steps)

    def _find_steps(self, state: int, skips: int = 3) -> dict[str, list[tuple[int, str]]]:
        """For each spelt character, list the next states with what is written on the way.

        Characters other than letters and digits are not spoken, and the pattern supplies them.
        """
        steps: dict[str, list[tuple[int, str]]] = {"": [(state, "")]}
        for target, characters in self.pattern.steps(state):
            for key, each in {plain(c).upper(): c for c in characters[::-1] if c.isalnum()}.items():
                steps.setdefault(key, []).append((target, each))
            separator = next((each for each in characters if not each.isalnum()), "")
            if separator and skips:
                for key, later in self._steps(target, skips - 1).items():
                    steps.setdefault(key, []).extend((to, separator + text) for to, text in later)
        return steps

    def matches(self, chart: Chart, start: int) -> list[Match]:
        """Return the codes that start at a node, cheapest first."""
        found: dict[tuple[int, str], Match] = {}
        queue: list[tuple[float, int, int, str, Path]] = [(0.0, start, START, "", ())]
        codes: dict[tuple[int, int], set[str]] = {}
        while queue:
            cost, node, state, code, path = heappop(queue)
            seen = codes.setdefault((node, state), set())
            if code in seen or len(seen) == _BEAM:
                continue
            seen.add(code)
            for last, ending in self._steps(state)[""]:
                if code and last in self.pattern.final:
                    found.setdefault((node, code + ending), (node, code + ending, cost, path))
            parts = chart.matches("code_part", node)
            chart.spend(len(parts))
            for end, characters, more, arcs in parts:
                reached = {(state, "")}
                for each in characters:
                    reached = {
                        (to, text + written)
                        for at, text in sorted(reached)[:_BEAM]
                        for to, written in self._steps(at).get(each, ())
                    }
                for to, text in reached:
                    total = cost + more + _SEPARATOR_COST * (len(text) - len(characters))
                    heappush(queue, (total, end, to, code + text, path + arcs))
        return list(found.values())


def _names(grammar: Grammar, rule: str) -> dict[str, str]:
    """Return the first wording of each entry of a list of letters."""
    names = {}
    for line in grammar.rules[rule]:
        wording, letter = line.options[0]
        assert isinstance(wording, Choice) and isinstance(letter, Constant)
        words = (each.text for each in wording.options[0] if isinstance(each, Word))
        names[letter.value] = " ".join(words)
    return names


def spell_out(code: str, grammar: Grammar, rng: random.Random) -> str:
    """Spell a code by its letters or in the spelling alphabet, with "double" now and then."""
    alphabet = _names(grammar, "alphabet") if rng.random() < 0.4 else {}
    doubles, in_words = grammar.words(["double"]), rng.random() < 0.6
    words = []
    for character, run in groupby(filter(str.isalnum, code)):
        name = alphabet.get(character.upper(), character.lower())
        if character.isdecimal() and in_words:
            name = spell(character, grammar.language)
        count = len(list(run))
        words += (
            [doubles[0], name] if count == 2 and doubles and rng.random() < 0.5 else [name] * count
        )
    return join(words)
