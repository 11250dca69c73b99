from datetime import datetime

from slu.concepts.instantiation import instantiate
from slu.domain.items import format_items, parse_item
from slu.domain.ontology import Ontology, Slot
from slu.domain.parse import ScoredItem

SLOTS = {
    "guests": Slot(type="number", range=("1", "20"), unspoken=("dontcare",)),
    "day": Slot(type="date"),
    "timer": Slot(("300",), {"300": ["a short while"]}, type="duration"),
    "dish": Slot(open=True),
}


def instantiated(*labels):
    findings = [ScoredItem(parse_item(f"inform({each})"), each, 0.9) for each in labels]
    found = instantiate(findings, Ontology("en", slots=SLOTS), datetime(2027, 1, 6, 10))
    return format_items(each.item for each in found), len(found)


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
