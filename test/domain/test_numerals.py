import pytest

from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.numerals import changes_numeral
from slu.domain.ontology import Ontology, Slot
from slu.domain.pronunciation import Pronouncer
from slu.domain.text import tokens


def changes(language: str, hypothesis: str, form: str) -> bool:
    words = tokens(hypothesis, language), tokens(form, language)
    return changes_numeral(*words, Pronouncer(language))


@pytest.mark.parametrize(
    "case",
    [
        ("en", "heater 5", "heater 9"),
        ("en", "seventy", "seven"),
        ("en", "gate twenty", "gate 22"),
        ("en", "gate 122", "gate 22"),
        ("en", "heater for", "heater 1"),
        ("en", "third floor", "first floor"),
        ("en", "B", "B-"),
        ("en", "b plus", "B"),
        ("en", "F sharp", "F+"),
        ("en", "G#", "C#"),
        ("en", "mk2", "mk3"),
        ("zh", "插座三", "插座一"),
        ("zh", "十二号门", "十号门"),
        ("es", "enchufe seis", "enchufe 3"),
        ("de", "Tor vierundzwanzig", "Tor 25"),
        ("fr", "prise douze", "prise 2"),
        ("ru", "розетка 5", "розетка 6"),
        ("ru", "B-", "B"),
    ],
    ids=str,
)
def test_another_number_or_symbol_is_a_change(case):
    assert changes(*case)


@pytest.mark.parametrize(
    "case",
    [
        ("en", "heater for", "heater 4"),
        ("en", "eater four", "heater 4"),
        ("en", "the heater four", "heater 4"),
        ("en", "heater fife", "heater 5"),
        ("en", "be mines", "B-"),
        ("en", "one ton soup", "wonton soup"),
        ("zh", "七一路", "奇一路"),
        ("zh", "山里屯", "三里屯"),
        ("zh", "五一山", "武夷山"),
        ("zh", "两号门", "二号门"),
    ],
    ids=str,
)
def test_other_mistakes_are_not(case):
    assert not changes(*case)


def test_error_elimination_keeps_the_number():
    domain = Domain(Ontology("en", slots={"device": Slot(("heater 1", "heater 4"))}))
    device = Item("inform", "device")
    assert domain.recover(device.with_value("heater 9"), 1.0) is None
    assert domain.recover(device.with_value("eater for"), 1.0)[0].value == "heater 4"
