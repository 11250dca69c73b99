import random

import numpy as np
import pytest

from slu.concepts.instantiation import Instantiator
from slu.domain.elimination import Domain
from slu.domain.index import ValueIndex, substitution
from slu.domain.items import Item
from slu.domain.ontology import Ontology, Slot
from slu.domain.pronunciation import Pronouncer
from slu.errors import InputError


def recover(language, values, heard, threshold=0.4, lexicon=None):
    ontology = Ontology(language, slots={"s": Slot(tuple(values))}, pronunciations=lexicon or {})
    found = Instantiator(Domain(ontology)).eliminate_errors([Item("inform", "s", heard)], threshold)
    return found[0].value if found else None


def distance(one, other):
    row = list(range(len(other) + 1))
    for i, a in enumerate(one, 1):
        above, row = row, [i]
        for j, b in enumerate(other):
            row.append(min(above[j] + substitution(a, b), above[j + 1] + 1, row[j] + 1))
    return row[-1]


@pytest.mark.parametrize(
    ("language", "alphabet"),
    [("zh", "长常张行航形重虫中安南山三市四"), ("en", ["tie", "thai", "a", "north"])],
)
def test_the_nearest_value_equals_brute_force(language, alphabet):
    chance, pronouncer = random.Random(1), Pronouncer(language)

    def phrase():
        return chance.choices(alphabet, k=chance.randint(1, 5))

    sounds = {" ".join(said): pronouncer.sound(said) for said in (phrase() for _ in range(60))}
    index = ValueIndex({value: value for value in sounds}, pronouncer)
    for _ in range(80):
        query, threshold = phrase(), chance.choice([0, 0.2, 0.5, 3])
        heard = pronouncer.sound(query)
        least = min(distance(heard, sound) for sound in sounds.values())
        match = index.nearest(" ".join(query), threshold)
        if least > threshold * len(heard):
            assert match is None
        else:
            assert match.distance == least == distance(heard, sounds[match.value])


def test_each_branch_of_algorithm_1():
    slots = {
        "city": Slot(("Suzhou", "Paris")),
        "district": Slot(("Soho", "Paris")),
        "street": Slot(("Broadway",), unspoken=("dontcare",)),
        "message": Slot(open=True),
    }
    domain = Domain(Ontology("en", slots=slots))

    def repaired(slot, value):
        return [
            item[1:]
            for item in Instantiator(domain).eliminate_errors([Item("inform", slot, value)], 0.4)
        ]

    assert repaired("city", "Suzhou") == [("city", "Suzhou")]
    assert repaired("city", "soho") == [("district", "Soho")]
    assert repaired("city", "Suizhou") == [("city", "Suzhou")]
    assert repaired("city", "elephant") == []
    assert repaired("street", "Paris") == []
    assert repaired("message", "soho") == [("message", "soho")]
    assert repaired("street", "dontcare") == [("street", "dontcare")]
    assert repaired("street", None) == [("street", None)]


@pytest.mark.parametrize(
    ("language", "value", "heard"),
    [
        ("zh", "去KFC", "去kfc"),
        ("zh", "去KFC", "去ＫＦＣ"),
        ("zh", "第一个", "第\u2f00个"),
        ("zh", "第二个", "第2个"),
        ("zh", "第2个", "第二个"),
        ("es", "Cádiz", "Ca\u0301diz"),
        ("en", "12 ounce", "twelve ounce"),
        ("en", "twelve ounce", "12 ounce"),
        ("en", "McDonald's", "mc donalds"),
    ],
)
def test_other_spellings_are_the_same_value(language, value, heard):
    assert recover(language, [value, "x"], heard, threshold=0) == value


@pytest.mark.parametrize(
    ("value", "heard"),
    [
        ("重庆", "虫庆"),
        ("重庆", "众庆"),
        ("长沙银行", "常沙银航"),
        ("长沙银行", "掌沙银形"),
        ("朝阳", "潮阳"),
        ("朝阳", "招阳"),
    ],
)
def test_a_polyphone_is_found_from_any_reading(value, heard):
    assert recover("zh", ["重庆", "长沙银行", "朝阳", "北京"], heard, threshold=0.1) == value


@pytest.mark.parametrize("phones", [["zhao1", "yang2"], ["zh", "ao1", "y", "ang2"]])
def test_the_users_lexicon_wins(phones):
    lexicon = {"朝阳": [phones]}
    assert recover("zh", ["朝阳"], "招阳", 0, lexicon) == "朝阳"
    assert recover("zh", ["朝阳"], "潮阳", 0.1, lexicon) is None


def test_the_exact_spelling_wins_and_ties_go_to_the_first():
    assert recover("en", ["US", "us"], "us") == "us"
    assert recover("en", ["US", "us"], "Us") == "US"
    assert recover("zh", ["保山", "宝山"], "饱山") == "保山"
    assert recover("zh", ["保衫", "宝山"], "饱山") == "宝山"


def test_each_slot_resolves_a_shared_synonym_on_its_own():
    slots = {"a": Slot(("x",), {"x": ["big"]}), "b": Slot(("y",), {"y": ["big"]})}
    found = Instantiator(Domain(Ontology("en", slots=slots))).eliminate_errors(
        [Item("inform", "a", "big"), Item("inform", "b", "big")], 0
    )
    assert [item.value for item in found] == ["x", "y"]


def test_the_command_keeps_every_key(cli, write):
    lang = write("lang/ontology.yaml", "language: en\nslots: {food: {values: [thai]}}").parent
    table = write("semantic", "u2 inform(food=elephant)\nu1 inform(food=tie); bye()\n")
    assert cli("recover", lang, table, "-")[:2] == (0, "u1 inform(food=thai); bye()\nu2\n")


def test_a_large_lists_index_is_kept_renewed_and_checked(write):
    def nearest(last):
        write("lang/values.txt", "".join(f"第{n}号\n" for n in range(1100)) + last)
        return Instantiator(Domain.load(lang)).eliminate_errors([Item("inform", "s", "北惊")], 0.1)

    lang = write("lang/ontology.yaml", "language: zh\nslots: {s: {values: values.txt}}").parent
    assert nearest("北京") == nearest("北京") == [Item("inform", "s", "北京")]
    (path,) = lang.glob(".index/*/symbol.npy")
    assert nearest("背景") == [Item("inform", "s", "背景")]
    np.save(path, np.load(path) + 1000)
    with pytest.raises(InputError, match="damaged"):
        nearest("北京")
