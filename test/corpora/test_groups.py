"""Groups in templates and labels, and the parts that systems learn from."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slu.corpora import generator, records
from slu.corpora.datadir import DataDir, Turn, write_turns
from slu.corpora.parts import split
from slu.domain.items import format_items
from slu.domain.meaning import parse_meaning
from slu.domain.ontology import Ontology
from slu.errors import InputError
from slu.graph.cutting import cut
from slu.graph.utterance import Utterance
from slu.graph.wordgraph import WordGraph

DOMAIN = """
language: en
slots: {number: {values: [two]}, topping: {values: [ham]}, kind: {values: [cola]}}
generate: {train: 20, valid: 2, dev: 0, test: 0}
sentences:
  - %s
"""


def generated(write, template):
    return generator.read(write("domain.yaml", DOMAIN % json.dumps(template))).sets["train"]


def parts_of(folder, turn):
    write_turns(folder, [turn])
    parts, _ = split(DataDir(folder), turn.key, Ontology("en"))
    return [(part.text, format_items(part.items)) for part in parts]


def test_a_template_marks_groups_and_the_parts_follow_them(write, tmp_path):
    template = (
        "get [{number} with {topping} on](@pizza) [and then [a {kind}](@drink) | ] [here](go)"
    )
    turns = {turn.text: turn for turn in generated(write, template)}
    pizza = "pizza(); inform(number=two); inform(topping=ham)"
    assert str(turns["get two with ham on here"].meaning) == f"{{{pizza}}}; go()"
    both = turns["get two with ham on and then a cola here"]
    assert parts_of(tmp_path / "set", both) == [
        ("get two with ham on", pizza),
        ("a cola here", "drink(); inform(kind=cola); go()"),
    ]


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("[[{kind}](@drink)](@order)", "Groups cannot nest"),
        ("[[a drink](@)](kind=cola)", "Labels cannot nest"),
        ({"text": "a drink", "items": "{drink()}"}, "mark a group in the text"),
    ],
)
def test_a_faulty_group_in_a_template_is_refused(write, template, message):
    with pytest.raises(InputError, match=message):
        generated(write, template)


@pytest.mark.parametrize(
    ("text", "labels", "expected"),
    [
        (
            "two with ham and olives and two with olives",
            "{p(); i(n=two); i(t=ham); i(t=olives)}; {p(); i(n=two); i(t=olives)}",
            ["two with ham and olives", "two with olives"],
        ),
        ("one cola two teas", "{i(k=cola)}; {i(n=two); i(k=teas)}", ["one cola", "two teas"]),
        ("stop it and then say goodbye", "{stop()}; {bye()}", ["stop it", "say goodbye"]),
        ("stop goodbye", "{stop()}; {bye()}", []),
    ],
)
def test_labels_with_no_places_are_cut_by_their_values_and_connectives(
    tmp_path, text, labels, expected
):
    turn = Turn("u", "u", text, [], groups=list(map(list, parse_meaning(labels).groups)))
    assert [part for part, _ in parts_of(tmp_path, turn)] == expected


def test_spreadsheets_and_answers_give_groups_alike(write):
    labels = "{a(); i(x=1)}; {a()}; b()"
    rows = [("a", None, None, 0), ("i", "x", "1", 0), ("a", None, None, 1), ("b", None, None, None)]
    answer = [dict(zip(("act", "slot", "value", "group"), row, strict=True)) for row in rows]
    for path in (
        write("a.csv", f"sentence,labels\nfirst [i(x) : 1] then more,{labels}\n"),
        write("b.jsonl", json.dumps({"text": "first 1 then more", "items": answer})),
    ):
        (turn,) = records.read(path).sets["train"]
        assert str(turn.meaning) == labels


WORDS = st.lists(st.sampled_from("pqrs"), max_size=6).map(tuple)


@given(st.lists(WORDS, min_size=1, max_size=4, unique=True), st.sets(st.integers(1, 5), max_size=3))
def test_cutting_a_graph_loses_no_word_of_any_path(paths, cuts):
    graph = WordGraph.union((WordGraph.from_tokens(path), 1 / len(paths)) for path in paths)
    parts = cut(Utterance("u", graph), graph.best(), sorted(cuts), "en")
    wholes = {()}
    for part, _ in parts:
        assert sum(share for _, share in part.graph.nbest(9)) == pytest.approx(1)
        wholes = {whole + path for whole in wholes for path, _ in part.graph.nbest(9)}
    assert len(parts) == len(cuts) + 1
    assert wholes >= set(paths)
