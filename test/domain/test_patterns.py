import contextlib
import itertools
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slu.domain.patterns import Pattern
from slu.errors import InputError

PATTERNS = st.recursive(
    st.sampled_from(["A", "B", "1", "[AB]", "[A-B1]", r"\d"]),
    lambda inner: (
        st.tuples(inner, inner).map("".join)
        | st.tuples(inner, inner).map(lambda pair: f"({pair[0]}|{pair[1]})")
        | st.tuples(inner, st.sampled_from(["?", "{2}", "{0,2}"])).map(lambda p: f"({p[0]}){p[1]}")
    ),
    max_leaves=5,
)


@given(PATTERNS)
def test_a_pattern_matches_and_draws_what_python_matches(text):
    pattern = Pattern(text)
    for size in range(1, 5):
        for code in map("".join, itertools.product("AB1", repeat=size)):
            assert pattern.matches(code) == bool(re.fullmatch(text, code))
    assert re.fullmatch(text, pattern.draw(random.Random(0)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A*", "cannot stand"),
        ("A{2,}", "cannot stand"),
        ("[^A]", "does not list"),
        (r"\w", "not known"),
        ("[Z-A]", "rising range"),
        ("(A", "never closed"),
        ("A)", "closes nothing"),
        ("-", "no letter or digit"),
        ("((A{99}){99}){99}", "past the limit"),
        ("(" * 30 + "A" + ")" * 30, "nests past"),
    ],
)
def test_mistakes_are_explained(text, message):
    with pytest.raises(InputError, match=message):
        Pattern(text)


@given(st.text("A1[](){}|?,-\\^$", max_size=10))
def test_any_pattern_compiles_or_is_refused(text):
    with contextlib.suppress(InputError):
        assert Pattern(text).final
