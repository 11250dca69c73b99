import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slu.domain.items import Item, format_items, parse_items
from slu.domain.tags import Span, to_spans, to_tags
from slu.errors import InputError

names = st.text("ab 北-=;()\"\\'$\n", min_size=1, max_size=6).map(str.strip).filter(bool)
items = st.one_of(
    st.builds(Item, names, st.none(), st.none()),
    st.builds(Item, names, names, st.none()),
    st.builds(Item, names, names, names),
)


def test_the_written_forms():
    assert parse_items(' request(phone); bye() ;inform( name = "fish; chips (soho)" );') == [
        Item("request", "phone"),
        Item("bye"),
        Item("inform", "name", "fish; chips (soho)"),
    ]


@given(st.lists(items, unique=True))
def test_any_items_come_back_as_written(some):
    assert parse_items(format_items(some)) == some


@given(st.text('ab ();="\\', max_size=20))
def test_any_text_gives_items_or_a_clear_error(text):
    with contextlib.suppress(InputError):
        found = parse_items(text)
        assert parse_items(format_items(found)) == found


@pytest.mark.parametrize("text", ["a(b=c", "a(b=)", "a(=c)", "(b)", "a(b) c(d)", "cheap food"])
def test_a_broken_item_is_refused(text):
    with pytest.raises(InputError, match="cannot read the item"):
        parse_items(text)


@given(names, names)
def test_tags_keep_any_label_in_one_word(act, slot):
    spans = [Span(1, 3, Item(act, slot)), Span(3, 4, Item(act, slot)), Span(4, 5, Item(act))]
    assert to_spans(" ".join(to_tags(spans, 6)).split()) == spans


def test_tags_are_read_as_conlleval_reads_them():
    x, y = Item("inform", "x"), Item("inform", "y")
    tags = ["I-x", "I-x", "I-y", "O", "I-y", "B-y", "E-y", "S-y"]
    assert to_spans(tags) == [(0, 2, x), (2, 3, y), (4, 5, y), (5, 7, y), (7, 8, y)]
