"""Random phrases of a grammar, each with its value."""

import math
import random
from collections.abc import Iterable, Mapping
from functools import cache

from slu.domain.numbers import spell, spell_ordinal
from slu.domain.text import join
from slu.values.grammar import Grammar
from slu.values.notation import (
    INVALID,
    Bounds,
    Call,
    Choice,
    Constant,
    Element,
    Value,
    Word,
    is_within,
)

# The rules for whole numbers, which are drawn by value.
_NUMBERS = ("integer", "small", "count", "cardinal", "nth")
# The share of phrases whose numbers are written in digits.
_IN_DIGITS = 0.3
# The share of spoken numbers that come from the grammar, which knows more ways than a library.
_DERIVED = 0.25
_ATTEMPTS = 20
_USUAL = 0, 100

type Phrase = tuple[list[str], Value]


def _text(words: Iterable[str]) -> str:
    """Join words with spaces, but for suffixes and at the empty word, which glues."""
    return join(words).replace("  ", "").replace(" _", "")


class Sampler:
    def __init__(self, grammar: Grammar, usual: Mapping[str, Bounds] | None = None) -> None:
        """`usual` replaces the bounds that the numbers of some rules are drawn from."""
        self.grammar, self.usual = grammar, usual or {}
        self._lines = cache(self._find_lines)

    def draw(self, rule: str, rng: random.Random) -> tuple[str, Value] | None:
        """Return a phrase and its value, or None if this attempt broke a bound."""
        phrase = self._derive(rule, rng, rng.random() < _IN_DIGITS)
        return (_text(phrase[0]), phrase[1]) if phrase else None

    def _find_lines(self, rule: str) -> tuple[list[tuple[Element, ...]], list[float]]:
        """Return the lines that can be generated, and weights that follow from their costs."""
        options = (option for line in self.grammar.rules[rule] for option in line.generated)
        lines = [option for option in options if all(map(self._can_draw, option))]
        costs = (sum(each.cost for each in line if isinstance(each, Constant)) for line in lines)
        return lines, [math.exp(-cost) for cost in costs]

    def _can_draw(self, element: Element) -> bool:
        if isinstance(element, Call) and element.rule not in ("digits", "integer", "cardinal"):
            return element.rule in self.grammar.rules and bool(self._lines(element.rule)[0])
        return (
            not isinstance(element, Choice) or element.is_optional or bool(self._options(element))
        )

    def _options(self, choice: Choice) -> list[tuple[Element, ...]]:
        return [option for option in choice.generated if all(map(self._can_draw, option))]

    def _derive(self, rule: str, rng: random.Random, in_digits: bool) -> Phrase | None:
        lines, weights = self._lines(rule)
        if not lines:
            return None
        words: list[str] = []
        value, stack = None, list(rng.choices(lines, weights)[0][::-1])
        while stack:
            element = stack.pop()
            if isinstance(element, Word):
                words.append(element.text)
            elif isinstance(element, Constant):
                value = element.operator(value, element.value)
            elif isinstance(element, Choice):
                options = self._options(element)
                if options and not (element.is_optional and rng.random() < 0.5):
                    stack += rng.choice(options)[::-1]
            else:
                usual = self.usual.get(rule) or element.usual
                phrase = self._call(element, usual, rng, in_digits or element.rule == "integer")
                if not phrase or (value := element.operator(value, phrase[1])) is INVALID:
                    return None
                words += phrase[0]
        return words, value

    def _call(
        self, call: Call, usual: Bounds | None, rng: random.Random, in_digits: bool
    ) -> Phrase | None:
        if call.rule == "digits":
            digits = "".join(rng.choices("0123456789", k=rng.randint(*usual or (1, 3))))
            return [digits], digits
        is_number = call.rule in _NUMBERS
        if is_number:
            usual = usual or _USUAL
        if not is_number or (not in_digits and rng.random() < _DERIVED):
            for _ in range(_ATTEMPTS):
                phrase = self._derive(call.rule, rng, in_digits)
                if phrase and (not usual or is_within(phrase[1], usual)):
                    return phrase
        if not is_number or not usual:
            return None
        number = rng.randint(*usual)
        if call.bounds and not is_within(number, call.bounds):
            return None
        if call.rule == "nth":
            return [spell_ordinal(number, self.grammar.language, in_digits)], number
        text = str(number) if in_digits else spell(str(number), self.grammar.language)
        return [text.replace(",", "")], number
