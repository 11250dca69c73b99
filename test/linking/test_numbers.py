import pytest

from slu.domain.elimination import Domain
from slu.domain.ontology import Ontology, Slot
from slu.domain.pronunciation import Pronouncer
from slu.domain.text import tokens
from slu.graph.wordgraph import WordGraph
from slu.linking.confusions import Confusions
from slu.linking.matches import Matcher
from slu.linking.numbers import number_joints, renumbers_spelt
from slu.linking.searches import Searcher


@pytest.mark.parametrize(
    ("text", "language", "joints"),
    [
        ("pay two hundred forty six now", "en", {2, 3, 4}),
        ("at seven thirty", "en", set()),
        ("调到三十二度", "zh", {3, 4}),
    ],
)
def test_the_words_of_one_number_are_joined(text, language, joints):
    assert number_joints(tuple(tokens(text, language)), language) == joints


@pytest.mark.parametrize(
    ("heard", "form", "is_changed"),
    [
        ("k t four two x", "KT42 XB", False),
        ("k t forty two x b", "KT42 XB", False),
        ("k t four x b", "KT42 XB", False),
        ("k t four nine x b", "KT42 XB", True),
        ("b a y fourteen", "Bay 1", True),
    ],
)
def test_a_spelling_never_has_one_number_for_another(heard, form, is_changed):
    words = heard.split()
    assert renumbers_spelt(words, 0, len(words), form, Pronouncer("en")) == is_changed


def test_a_value_is_not_matched_by_dropping_the_number_beside_it():
    domain = Domain(Ontology("en", slots={"s": Slot(("television 1",))}))
    matcher, index = Matcher(domain, Confusions([])), domain.indexes["s"]
    assert matcher.anywhere(("the", "television", "please"), index)
    assert not matcher.anywhere(("the", "television", "seventeen"), index)


def test_each_list_is_answered_from_its_own_values():
    one, other = (Domain(Ontology("en", slots={"s": Slot((name,))})) for name in ("Karl", "Carl"))
    matcher, searcher = Matcher(one, Confusions([])), Searcher(one)
    for domain, name in ((one, "Karl"), (other, "Carl")):
        index = domain.indexes["s"]
        assert [each.value for each in matcher.anywhere(("karl",), index)] == [name]
        assert [each.value for each in searcher.spelt(WordGraph.from_tokens("karl"), index)] == [
            name
        ]
