from datetime import datetime

import pytest

from slu.concepts.instantiation import Instantiator
from slu.domain.elimination import Domain
from slu.domain.items import Item, format_items, parse_item
from slu.domain.ontology import Ontology, Slot
from slu.domain.quantities import FIXED_NOW
from slu.domain.tags import Span
from slu.domain.text import tokens

SLOTS = {
    "guests": Slot(type="number", range=("1", "20"), unspoken=("dontcare",)),
    "day": Slot(type="date"),
    "timer": Slot(("300",), {"300": ["a short while"]}, type="duration"),
    "dish": Slot(open=True),
}


def instantiated(*labels):
    read = Instantiator(Domain(Ontology("en", slots=SLOTS))).read
    items = (read(parse_item(f"inform({each})"), datetime(2027, 1, 6, 10)) for each in labels)
    found = dict.fromkeys(filter(None, items))
    return format_items(found), len(found)


def test_typed_phrases_become_values_and_others_stay():
    labels = (
        "guests=twelve",
        "guests=12",
        "day=the day after tomorrow",
        "dish=two eggs",
        "timer=300",
    )
    expected = "inform(guests=12); inform(day=2027-01-08); inform(dish=two eggs); inform(timer=300)"
    assert instantiated(*labels) == (expected, 4)
    assert instantiated("guests=dontcare") == ("inform(guests=dontcare)", 1)


def test_a_phrase_that_cannot_be_read_gives_no_item():
    assert instantiated("guests=a few", "guests=forty", "day=next year", "timer=20") == ("", 0)


@pytest.mark.parametrize(
    ("language", "text", "tagged", "expected"),
    [
        ("en", "seat forty two now", [(1, 2, "guests"), (2, 3, "guests")], [(1, 3, "guests")]),
        ("en", "seat forty two now", [(1, 2, "guests"), (2, 3, "at")], None),
        ("en", "play black bird now", [(1, 2, "song")], [(1, 3, "song")]),
        ("fr", "à neuf heures dix merci", [(2, 4, "at")], [(0, 4, "at")]),
        ("zh", "来三百五十人", [(3, 5, "guests")], [(1, 5, "guests")]),
    ],
)
def test_spans_grow_to_whole_phrases_but_not_over_other_slots(language, text, tagged, expected):
    def spans(rows):
        return [Span(start, end, Item("inform", slot)) for start, end, slot in rows]

    slots = {"guests": SLOTS["guests"], "at": Slot(type="time"), "song": Slot(("Blackbird",))}
    instantiator = Instantiator(Domain(Ontology(language, slots=slots)))
    whole = instantiator.whole_spans(spans(tagged), tuple(tokens(text, language)), FIXED_NOW)
    assert whole == spans(expected or tagged)
