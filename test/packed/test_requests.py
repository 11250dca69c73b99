"""`slu parse --json`, on a concept model of the small domain."""

import io
import json
import sys

import pytest

import slu
from slu.concepts.settings import ConceptSettings
from slu.concepts.system import ConceptSystem
from slu.domain.items import Item
from slu.domain.parse import Parse, ScoredItem
from slu.domain.tags import Span
from slu.graph.settings import InputSettings
from slu.packed.description import Description, TunedInput


@pytest.fixture(scope="module")
def model(training, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    training.domain.ontology.save(folder / "lang")
    ConceptSystem.train(ConceptSettings(), training, folder)
    inputs = {"both": TunedInput(InputSettings(sources=["a", "b"]))}
    Description("concepts", "concepts", 1, {}, inputs).write(folder)
    return folder


@pytest.fixture
def ask(cli, model, monkeypatch):
    def ask(*requests):
        lines = (
            each if isinstance(each, bytes) else json.dumps(each).encode() for each in requests
        )
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\n".join(lines))))
        code, output, errors = cli("parse", model, "--json")
        assert code == 0, errors
        return list(map(json.loads, output.splitlines()))

    return ask


def test_every_kind_of_request_is_answered_with_its_id(ask, model, write):
    write("words.txt", "<eps> 0\ngo 1\nto 2\nrome 3\n")
    lattice = write("lat.txt", "u1\n0 1 1\n1 2 2\n2 3 3\n3\n\n")
    requests = [
        {"id": 1, "text": "go to Rome", "context": "request(place)", "now": "2027-01-31T09:00"},
        {"id": "b", "nbest": ["go to rome", "go to roam"]},
        {"id": None, "nbest": [["go to roam", -9], ["go to rome", -1]]},
        {"id": [4], "sources": {"a": "go to rome", "b": [["go to home", -1]]}},
        {"id": {"n": 5}, "lattice": str(lattice)},
    ]
    answers = ask(*requests)
    assert [each["id"] for each in answers] == [each["id"] for each in requests]
    for answer in answers:
        (item,) = answer["items"]
        assert (item["value"], item["start"], item["end"]) == ("Rome", 6, 10)
        assert 0.5 < answer["confidence"] <= item["confidence"]
    assert ask({"text": "not Oslo"}) == [slu.load(model).parse("not Oslo")]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (b"", "not JSON"),
        (b'{"text": "\xff"}', "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (["go"], "object"),
        ({"id": 7}, "give one of"),
        ({"id": 7, "text": "a", "nbest": ["a"]}, "give one of"),
        ({"id": 7, "txet": "a"}, "unknown key 'txet'"),
        ({"id": 7, "text": 3}, "str"),
        ({"id": 7, "text": "a", "now": "noon"}, "write a time"),
        ({"id": 7, "text": "a", "context": "request("}, "request"),
        ({"id": 7, "text": "go " * 100_000}, "limit"),
        ({"id": 7, "lattice": "echo u1 |"}, "no file"),
        ({"id": 7, "audio": "-"}, "no file"),
        ({"id": 7, "audio": __file__}, "no recogniser"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_bad_line_gets_an_error_and_the_rest_go_on(ask, bad, message):
    first, second = ask(bad, {"text": "goodbye"})
    assert message in first["error"]
    assert first.get("id") == (7 if isinstance(bad, dict) else None)
    assert [item["act"] for item in second["items"]] == ["bye"]


def test_an_empty_request_has_no_items(ask):
    answers = ask({"text": ""}, {"nbest": []}, {"sources": {}})
    assert [(each["items"], "error" in each) for each in answers] == [([], False)] * 3


def test_offsets_and_the_confidence_of_the_whole_meaning():
    source, goal = Item("inform", "from", "Rome"), Item("inform", "to", "Rome")
    kept = [ScoredItem(goal, "rome", 0.9), ScoredItem(source, "rome", 0.5)]
    kept.append(ScoredItem(Item("inform", "seats", "two"), "two", 1.0))
    rejected = [
        ScoredItem(goal.with_value("Rone"), "roam", 0.1),
        ScoredItem(Item("bye"), None, 0.2),
    ]
    spans = [Span(0, 4, source.label), Span(8, 12, goal.label)]
    answer = Parse("rome to rome", kept, spans, rejected=rejected).to_json()
    assert [(each["start"], each["end"]) for each in answer["items"]] == [
        (8, 12),
        (0, 4),
        (None, None),
    ]
    assert answer["confidence"] == pytest.approx(0.9 * 0.5 * 0.8)


def test_a_recognisers_own_results_are_requests(ask):
    listed = [{"text": "go to roam", "confidence": 190}, {"text": "go to oslo", "confidence": 200}]
    indented = json.dumps({"alternatives": listed}, indent=2).encode()
    answers = ask({"partial": "go"}, indented, {"text": " Go to Rome.", "segments": []})
    assert [[item["value"] for item in each["items"]] for each in answers] == [["Oslo"], ["Rome"]]


def test_one_bad_utterance_does_not_end_a_batch(model, cli, monkeypatch):
    loaded = slu.load(model)
    answers = list(loaded.parse_many(["go to Rome", None, [("a", "b")], "go to Oslo"]))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"go to Rome\n\xff\ngo to Oslo")))
    answers += map(json.loads, cli("parse", model)[1].splitlines())
    assert ["error" in each for each in answers] == [0, 1, 1, 0, 0, 1, 0]
    assert [len(each["items"]) for each in answers] == [1, 0, 0, 1, 1, 0, 1]
    with pytest.raises(slu.errors.InputError, match="call parse"):
        loaded.parse_many("go to Rome")
