from datetime import datetime

import pytest

from slu.corpora.transcripts import best_hypothesis
from slu.domain.items import parse_items
from slu.domain.ontology import Ontology, Slot
from slu.domain.text import tokens
from slu.values.labels import locate_labels

ONTOLOGY = Ontology(
    "en",
    slots={
        "day": Slot(type="date"),
        "at": Slot(type="time"),
        "seats": Slot(type="number"),
        "plate": Slot(("KT41 9ZP", "RW7 2BB")),
        "name": Slot(("Nora Quill", "Ivo Brandt")),
    },
)


def located(label, text, **options):
    words = tokens(text, "en")
    spans = locate_labels(parse_items(f"inform({label})"), words, ONTOLOGY, **options).spans
    return [" ".join(words[start:end]) for start, end, _ in spans]


@pytest.mark.parametrize(
    ("label", "text", "words"),
    [
        ("at=19:45", "make that quarter to eight pm please", "quarter to eight pm"),
        ("at=seven thirty", "make it half past seven then", "half past seven"),
        ("seats=1200", "we need twelve hundred seats", "twelve hundred"),
        (
            "plate=RW7 2BB",
            "yes romeo whiskey seven two double b thanks",
            "romeo whiskey seven two double b",
        ),
        ("name=Nora Quill", "spelt n o r a q u i l l okay", "n o r a q u i l l"),
    ],
)
def test_a_label_is_found_in_other_words(label, text, words):
    assert located(label, text) == [words]


def test_a_date_counts_from_the_utterances_time():
    now = datetime(2030, 5, 1)
    assert located("day=2030-05-02", "leaving tomorrow then", now=now) == ["tomorrow"]
    assert located("day=2030-05-03", "leaving tomorrow then", now=now) == []


def test_only_a_hypothesis_may_misspell_a_value():
    assert located("name=Ivo Brandt", "hello ivo brand speaking") == []
    assert located("name=Ivo Brandt", "hello ivo brand speaking", is_hypothesis=True) == [
        "ivo brand"
    ]
    assert located("plate=KT41 9ZP", "wait a moment okay", is_hypothesis=True) == []


def test_the_hypothesis_that_holds_the_label_stands_in_for_the_transcript():
    hypotheses = ["", "the fifth of may", "the sixth of may", "may sixth"]
    items = parse_items("inform(day=2027-05-06)")
    assert best_hypothesis(hypotheses, items, ONTOLOGY, datetime(2027, 1, 1)) == hypotheses[2]
