import contextlib
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slu.corpora import generator
from slu.corpora.datadir import read_spans
from slu.domain.items import format_items
from slu.domain.ontology import Ontology, Slot
from slu.domain.templates import Parser
from slu.errors import InputError
from slu.values.reader import resolve_label

HEAD = """
language: es
ignore: [courtesy]
slots:
  city: {values: [Madrid], synonyms: {Madrid: []}}
  fare: {values: [barato], synonyms: {barato: [económico]}, unspoken: [dontcare]}
  note: {open: true}
  time: {}
generate: {train: 30, valid: 0, dev: 0, test: 0}
"""


@pytest.fixture
def generate(write):
    def generate(sentence, more=""):
        path = write("domain.yaml", f"{HEAD}{more}\nsentences: [{json.dumps(sentence)}]")
        return generator.read(path).sets["train"]

    return generate


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "[hola | ](courtesy) a {city}",
            {"hola a Madrid": "inform(city=Madrid)", "a Madrid": "inform(city=Madrid)"},
        ),
        ("{fare}", {"barato": "inform(fare=barato)", "económico": "inform(fare=barato)"}),
        ("[horarios](request(time))", {"horarios": "request(time)"}),
        ("a [madrid](city)", {"a madrid": "inform(city=Madrid)"}),
        ("[me da igual](fare=dontcare)", {"me da igual": "inform(fare=dontcare)"}),
        (r"pon [a \| b](note)", {"pon a | b": "inform(note=a | b)"}),
        ({"text": "no a {city}", "act": "deny"}, {"no a Madrid": "deny(city=Madrid)"}),
        ({"text": "eso es todo", "items": "bye()"}, {"eso es todo": "bye()"}),
    ],
)
def test_the_syntax(generate, sentence, expected):
    assert {turn.text: format_items(turn.items) for turn in generate(sentence)} == expected


def test_a_typed_slot_draws_from_its_grammar_and_its_examples(write):
    slots = """slots:
  guests: {type: number, range: [2, 9]}
  day: {type: date, values: [whenever]}
  flight: {type: code, pattern: "[A-Z]{2}[0-9]{3}"}"""
    sentences = "sentences: ['{guests} on {day} by {flight}']\ngenerate: {train: 200}"
    corpus = generator.read(write("domain.yaml", f"language: en\n{slots}\n{sentences}"))
    labels = [[item.value for item in turn.items] for turn in corpus.sets["train"]]
    for turn, (guests, day, flight) in zip(corpus.sets["train"], labels, strict=True):
        assert turn.text == f"{guests} on {day} by {flight}"
        resolved = [resolve_label(item, corpus.ontology) for item in turn.items]
        assert 2 <= float(resolved[0].value) <= 9
        assert (resolved[1] is None) == (day == "whenever")
        assert re.fullmatch("[A-Z]{2}[0-9]{3}", resolved[2].value)
    guests, days, flights = map(set, zip(*labels, strict=True))
    assert {"4", "four", "whenever", "tomorrow"} <= guests | days
    assert {" " in each for each in flights} == {True, False}


def test_tags_mark_every_segment(generate):
    turn = generate("¡[buenos días](courtesy)! <to> {city}.", "phrases: {to: a}")[0]
    spans = read_spans(turn.text, " ".join(turn.tags))
    assert [(turn.text[start:end].strip("¡!."), str(label)) for start, end, label in spans] == [
        ("buenos días", "courtesy()"),
        ("Madrid", "inform(city)"),
    ]


BOMB = "phrases: {p0: ha, " + ", ".join(f"p{n + 1}: '{f'<p{n}>' * 9}'" for n in range(12)) + "}"


@pytest.mark.parametrize(
    ("sentence", "more", "message"),
    [
        ("{cty}", "", "Did you mean 'city'"),
        ("[a", "", "never closed"),
        ("a]", "", "closes nothing"),
        ("{time}", "", "lists values"),
        ("[Lugo](city)", "", "'Lugo' is not a value of city"),
        ("[a {city}](courtesy)", "", "cannot nest"),
        ("[a](curtesy)", "acts: [inform]", "Did you mean 'courtesy'"),
        ("<p>", "phrases: {p: <p>}", "holds itself"),
        ("<p12>", BOMB, "past the limit"),
        ("[" * 50 + "]" * 50, "", "past the limit"),
    ],
)
def test_mistakes_are_explained(generate, sentence, more, message):
    with pytest.raises(InputError, match=message):
        generate(sentence, more)


@given(st.text('a[]{}<>()|\\="', max_size=14))
def test_any_template_parses_or_is_refused(text):
    parser = Parser(Ontology("en", slots={"a": Slot(("x",))}), {"a": "b"}, "inform")
    with contextlib.suppress(InputError):
        assert parser.parse(text).options


def test_templates_and_values_are_held_out(root):
    path = root / "egs/navigation/domain.yaml"
    corpus = generator.read(path)
    assert corpus.sets == generator.read(path).sets
    values = {
        name: {item.value for turn in turns for item in turn.items if item.slot == "destination"}
        for name, turns in corpus.sets.items()
    }
    assert len(values["test"] - values["train"]) > 10
    pools = generator.Generator.load(path).templates
    kept, held = pools["test"]
    assert held
    assert not any(template in kept or template in pools["valid"][1] for template in held)
    labels = {item.label for turn in corpus.sets["train"] for item in turn.items}
    assert {item.label for turn in corpus.sets["test"] for item in turn.items} <= labels
