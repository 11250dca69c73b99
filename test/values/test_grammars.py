"""Every line of every data file, those that are only read included."""

from fractions import Fraction
from functools import cache

import pytest

from slu.values.grammar import languages, load_grammar
from slu.values.notation import INVALID, Call, Choice, Constant, is_within, parse_line

BUILT_IN = {"digits": "1", "integer": 1, "word": "1", "initial": "1", "any": None}
# One value stands for all of its type.
STAND_INS = {type(None): None, int: 1, Fraction: 1, str: "1", tuple: (("day", 1),)}
EXPECTED = dict.fromkeys(["number", "ordinal", "duration"], 1) | {"code_part": "1"}
EXPECTED |= dict.fromkeys(["date", "time"], STAND_INS[tuple])


@pytest.mark.parametrize("language", [*languages(), "en-gb", "es-mx", "uk"])
def test_every_line_joins_values_of_the_right_types(language):
    """A rule that held itself, or named no rule, would fail here too."""
    rules = load_grammar(language).rules

    def after(elements, values):
        for element in elements:
            if isinstance(element, Choice):
                options = (after(option, values) for option in element.options)
                values = set().union(*options, values if element.is_optional else ())
            elif isinstance(element, Call | Constant):
                read = of_rule(element.rule) if isinstance(element, Call) else [element.value]
                if isinstance(element, Call) and element.bounds:
                    assert all(is_within(each, (1, 1)) for each in read)
                joined = (element.operator(left, right) for left in values for right in read)
                values = {STAND_INS[type(each)] for each in joined if each is not INVALID}
        return values

    @cache
    def of_rule(name):
        if name in BUILT_IN:
            return {BUILT_IN[name]}
        return set().union(*(after([line], {None}) for line in rules[name]))

    assert {name: of_rule(name) for name in EXPECTED} == {k: {v} for k, v in EXPECTED.items()}


@pytest.mark.parametrize("line", ["(a | b", "a]", "(a]"])
def test_brackets_must_match(line):
    with pytest.raises(ValueError, match="do not match"):
        parse_line(line)
