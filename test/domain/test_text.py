import pytest
from hypothesis import given
from hypothesis import strategies as st

from slu.domain.items import Item
from slu.domain.locate import locate
from slu.domain.ontology import Ontology, Slot
from slu.domain.pronunciation import Pronouncer
from slu.domain.text import tokenize, tokens, words


def test_han_characters_and_other_words_are_tokens():
    assert words("播放hello World") == ["播", "放", "hello", "world"]
    assert tokens("¿Qué tal, señor? 去ＫＦＣ。") == ["qué", "tal", "señor", "去", "kfc"]


def test_symbols_are_not_lost():
    assert tokens("M^{ME} { <s> <eps> #0 1.10 -5") == [
        *("m^{me}", "{", "<s>", "<eps>", "#0", "1.10", "-5")
    ]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("an A-, not a B+ or an A", "en", "an a minus not a b plus or an a"),
        ("C# and C++ e-mail", "en", "c sharp and c plus plus e mail"),
        ("Ein- und Ausgang", "de", "ein und ausgang"),
        ("A- и C#", "ru", "a- и c#"),
        ("walk .75 miles.", "en", "walk .75 miles"),
        ("on 20-3-2015 at 7:15", "en", "on 20-3-2015 at seven fifteen"),
        ("7:15", "zh", "七 点 十 五"),
    ],
)
def test_marks_that_change_a_value_are_kept(text, language, expected):
    assert tokens(text, language) == expected.split()


def test_tags_of_a_data_directory_count_the_parts_of_dates_and_times():
    assert tokens("20-3-2015 7:15 A- C#") == ["20", "3", "2015", "7", "15", "a-", "c#"]


@pytest.mark.parametrize(("code", "like"), [("en-gb", "en"), ("en-GB", "en"), ("fr-fr", "fr")])
def test_a_language_may_be_named_with_its_region(code, like):
    assert Pronouncer(code).phones(["tomato"]) == Pronouncer(like).phones(["tomato"])
    assert Pronouncer(code).phones(["tomato"]) != Pronouncer("en-us").phones(["tomato"])


@given(st.text(max_size=30), st.sampled_from([None, "en", "zh", "xx"]))
def test_tokens_point_into_their_text(text, language):
    found = tokenize(text, language)
    assert [token.text for token in found] == tokens(text, language)
    assert all(token.text.split() == [token.text] for token in found)
    assert all(0 <= token.start < token.end <= len(text) for token in found)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_pronunciations_stay_aligned_with_their_tokens(language):
    said = tokens("你好abc 3.5 😀 好")
    sounds = Pronouncer(language).by_token(said)
    assert len(sounds) == len(said)
    assert all(sounds)
    assert sounds[1] == sounds[-1]


def test_values_that_are_absent_overlap_or_repeat_are_told_apart():
    ontology = Ontology("en", slots={"a": Slot(synonyms={"nyc": ["big apple"]}, unspoken=("any",))})
    long, inner, twice, synonym, absent, unspoken = (
        Item("inform", "a", value) for value in ("New York", "york", "go", "nyc", "rome", "any")
    )
    said = tokens("go go to new york the big apple any time")
    found = locate([inner, long, twice, synonym, absent, unspoken], said, ontology)
    assert found.spans == [(0, 1, twice), (3, 5, long), (6, 8, synonym)]
    assert found[1:] == ([unspoken], [absent], [inner], [twice])
