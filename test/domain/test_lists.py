from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.lists import SHORTLIST
from slu.domain.ontology import Ontology, Slot
from slu.domain.text import tokens


def recovered(domain, slot, words):
    found = domain.recover(Item("inform", slot, words), 0.25)
    return found and found[0].value


def test_a_long_mandarin_list_is_searched_by_pinyin():
    domain = Domain(Ontology("zh", slots={"who": Slot(("张三",))}))
    names = [a + b + c for a in "赵钱孙周" for b in "建国志海" for c in "军强华伟"] + ["欧阳雪梅"]
    with domain.using({"who": names}, tokens("打给欧洋雪眉")):
        assert len(domain.indexes["who"].by_sound.forms) == SHORTLIST < len(names)
        found = [recovered(domain, "who", each) for each in ("欧洋雪眉", "雪眉", "建军", "张三")]
    assert found == ["欧阳雪梅", "欧阳雪梅", None, None]
    assert recovered(domain, "who", "张三") == "张三"


def test_a_list_replaces_one_of_two_slots_that_share_theirs():
    towns = Slot(("Leeds", "York"), {"York": ["jorvik"]})
    domain = Domain(Ontology("en", slots={"from": towns, "to": towns}))
    with domain.using({"to": ["Hull", "York"]}, []):
        assert [slots for _, slots in domain.closed] == [["from"], ["to"]]
        assert [domain.lookup("to", each) for each in ("leeds", "jorvik")] == [None, "York"]
        assert domain.lookup("from", "leeds") == "Leeds"
    assert [slots for _, slots in domain.closed] == [["from", "to"]]


def test_an_open_slot_keeps_words_that_its_list_lacks():
    domain = Domain(Ontology("en", slots={"who": Slot(open=True)}))
    with domain.using({"who": ["Ida Berg"]}, []):
        assert [recovered(domain, "who", each) for each in ("ida", "my aunt")] == [
            "Ida Berg",
            "my aunt",
        ]


def test_a_stroke_in_a_name_is_not_spoken():
    domain = Domain(Ontology("en", slots={"protocol": Slot(("TCP/IP",))}))
    assert domain.lookup("protocol", "tcp ip") == "TCP/IP"
