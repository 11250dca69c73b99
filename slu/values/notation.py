"""The notation of the rules in `languages/`. docs/values.md describes it.

A rule's value is built from left to right: each operator joins one more value to it.
"""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

# A number, a string of digits or letters, or named fields such as (("day", 3), ("month", 5)).
type Value = Any
type Operator = Callable[[Value, Value], Value]
type Bounds = tuple[int, int]

# What an operator gives when the phrase has no value.
INVALID = object()


class Word(NamedTuple):
    text: str


class Call(NamedTuple):
    """`<rule>`. `bounds` limit a number's size or a string's length; `usual` limits generation."""

    rule: str
    operator: Operator
    bounds: Bounds | None
    usual: Bounds | None


class Constant(NamedTuple):
    operator: Operator
    value: Value
    cost: float


class Choice(NamedTuple):
    """`(a | b)` or `[a | b]`. `generated` are the options before the first `!`."""

    options: tuple[tuple["Element", ...], ...]
    generated: tuple[tuple["Element", ...], ...]
    is_optional: bool


type Element = Word | Call | Constant | Choice

GLUE = Word("")


def _number(value: Value) -> Value:
    return int(value) if type(value) is str else value


def _join(left: Value, right: Value) -> Value:
    if left is None or right is None:
        return right if left is None else left
    return _number(left) + _number(right)


def _multiply(left: Value, right: Value) -> Value:
    if type(right) is tuple:
        left, right = right, left
    if type(left) is tuple:
        return tuple((name, each * _number(right)) for name, each in left)
    return _number(left) * _number(right)


_OPERATORS: dict[str, Operator] = {
    "": _join,
    "+": lambda left, right: _number(left or 0) + _number(right),
    "-": lambda left, right: _join(left, _multiply(right, -1)),
    "*": _multiply,
    "/": lambda left, right: Fraction(left, _number(right)) if _number(right) else INVALID,
    ".": lambda left, right: (left or 0) + Fraction(int(right), 10 ** len(str(right))),
    "&": lambda left, right: f"{'' if left is None else left}{right}",
    "^": lambda left, right: str(left) * right,
    "?": lambda left, right: left if left == right else INVALID,
}


def _operator(name: str) -> Operator:
    if name not in _OPERATORS:
        field = name.removesuffix("=")
        _OPERATORS[name] = lambda left, right: (*(left or ()), (field, _number(right)))
    return _OPERATORS[name]


_TOKEN = re.compile(
    r"""(?P<mark>[()\[\]|~!])
    | @(?P<cost>[\d.]+)
    | (?P<operator>[a-z_]+=|[-+*/&.^?]|)
      <(?P<rule>\w+)(?:\ (?P<bounds>\d+\.\.\d+))?(?:\ (?P<usual>\d+\.\.\d+))?>
    | (?P<setter>[a-z_]+=|[+*&^])(?P<constant>-?[\d./]+|[A-Z])
    | '(?P<symbol>\S)'
    | (?P<word>[^\s()\[\]|~<]+)""",
    re.VERBOSE,
)


def _bounds(text: str | None) -> Bounds | None:
    low, _, high = (text or "").partition("..")
    return (int(low), int(high)) if text else None


def _element(token: re.Match[str]) -> Element:
    if token["rule"]:
        bounds = _bounds(token["bounds"])
        usual = _bounds(token["usual"]) or bounds
        return Call(token["rule"], _operator(token["operator"]), bounds, usual)
    if token["cost"]:
        return Constant(_join, None, float(token["cost"]))
    if text := token["constant"]:
        value = text if text.isalpha() else int(text) if text.isdecimal() else Fraction(text)
        return Constant(_operator(token["setter"]), value, 0.0)
    return GLUE if token["mark"] else Word(token["symbol"] or token["word"])


def _choice(tokens: Iterator[re.Match[str]], closer: str) -> Choice:
    options: list[list[Element]] = [[]]
    generated, mark = None, ""
    for token in tokens:
        mark = token["mark"] or ""
        if mark in (")", "]"):
            break
        if mark in ("(", "["):
            options[-1].append(_choice(tokens, ")" if mark == "(" else "]"))
        elif mark == "|":
            options.append([])
        elif mark == "!":
            generated = len(options) - 1
        else:
            options[-1].append(_element(token))
    else:
        mark = ""
    if mark != closer:
        raise ValueError("the brackets of a rule do not match")
    each = tuple(map(tuple, options))
    return Choice(each, each[:generated], closer == "]")


def parse_line(line: str) -> Choice:
    return _choice(_TOKEN.finditer(line), "")


def is_within(value: Value, bounds: Bounds) -> bool:
    return bounds[0] <= (len(value) if type(value) is str else value) <= bounds[1]
