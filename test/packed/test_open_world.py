"""Typed, spelt and unlisted values, and a request's own lists, with each kind of system."""

import io
import json
import sys
from datetime import datetime

import msgspec
import pytest

import slu
from slu.corpora.prepare import prepare
from slu.corpora.utterances import Training, Workspace
from slu.domain.elimination import Domain
from slu.domain.items import parse_items
from slu.domain.lists import MAX_VALUES
from slu.domain.ontology import Ontology
from slu.domain.templates import load_grammars, save_grammars
from slu.errors import InputError
from slu.graph.settings import InputSettings
from slu.packed.description import Description, TunedInput
from slu.packed.systems import KINDS
from slu.tagging import trainer

DOMAIN = """
language: en
slots:
  valve: {values: [valve 1, valve 2, valve 6, boiler]}
  contact: {values: [Rosa Marsh, Tom Fielding, Tom Okafor, Priya Nair, Miguel Santos]}
  menu: {values: [Thai, Cuban, Persian, Cantonese, fast food]}
  blood: {values: [O+, O-, AB+, B+]}
  locker: {values: [KT41 9ZP, RW7 2BB, HD3 8QL]}
  level: {type: number, range: [0, 500], values: [ten, "80"]}
  day: {type: date, values: [today, on Friday]}
  at: {type: time, values: [nine am, noon]}
  note: {open: true, values: [feed the cat, pay rent, buy stamps, water the plants, sleep]}
sentences:
  - {text: "[shut | close] {valve} [please | ]", items: shut()}
  - {text: "[ring | phone] {contact} [please | ]", items: ring()}
  - {text: "[show | bring] me the {menu} menu", items: menu()}
  - "my blood group is {blood}"
  - "[unlock | open] locker {locker} [please | ]"
  - "[set | turn] the pressure to {level} [bar | please | ]"
  - "book the van [for {day} | at {at}] [please | ]"
  - {text: "remind me to {note} later", items: remind()}
generate: {train: 400, valid: 40, dev: 0, test: 0, held_out: 0}
"""
SETTINGS = {
    "tagger": {
        "error_elimination": True,
        "lexicon_features": True,
        "embeddings": "none",
        "embedding_size": 32,
        "hidden": 48,
        "epochs": 10,
        "learning_rate": 0.01,
        "substitution": 0.5,
    },
    "concepts": {},
    "rule": {},
}
NOW = datetime(2031, 7, 14, 9)
LEARNT = ["tagger", "concepts"]
FRIENDS = ["Ada Whitlock", "Sean Adeyemi", "Kim Varga", "Kim Delacroix"]
CROWD = [
    f"{a}{b}a {b.title()}{a.lower()}son"
    for a in ("Bel", "Dor", "Nim", "Vas")
    for b in "bdfglmnprstvz"
]


@pytest.fixture(scope="module")
def depot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("depot")
    (folder / "domain.yaml").write_text(DOMAIN)
    prepare("domain", folder / "domain.yaml", data := folder / "data", {}, None)
    return Training(Domain(Ontology.load(data / "lang")), Workspace(data, data), seed=1)


def build(training, name, written):
    """Train and tune one kind of system, and return its directory."""
    folder = training.workspace.data.with_name(name)
    settings, kind = msgspec.convert(written, KINDS[name].settings), KINDS[name].load()
    folds = {"tagger": [None], "linker": [None, (0, 2), (1, 2)]}.get(name, [])
    training.parts = [folder.with_name(f"{name}{k}") for k in range(len(folds))]
    for part, fold in zip(training.parts, folds, strict=True):
        trainer.train(settings, training, part, fold)
    training.domain.ontology.save(folder / "lang")
    kind.train(settings, training, folder)
    valid = list(training.utterances("transcript", "valid"))
    references = training.data("valid").resolved(training.domain.ontology)
    system = kind(settings, training.domain, folder, "cpu")
    tuned = system.tune(valid, [references[each.key].items for each in valid])
    inputs = {"transcript": TunedInput(InputSettings(sources=["transcript"]), tuned)}
    Description(name, name, 1, written, inputs).write(folder)
    return folder


@pytest.fixture(scope="module")
def models(depot):
    plain = {name: slu.load(build(depot, name, each)) for name, each in SETTINGS.items()}
    save_grammars(plain["rule"].directory, load_grammars(depot.workspace.data))
    return plain | {"templates": slu.load(plain["rule"].directory)}


def slots(answer):
    return {each["slot"]: each["value"] for each in answer["items"] if each["slot"]}


@pytest.mark.parametrize("kind", LEARNT)
@pytest.mark.parametrize(
    ("text", "slot", "value"),
    [
        ("set the pressure to three hundred and forty seven bar", "level", "347"),
        ("turn the pressure to .25", "level", "0.25"),
        ("book the van for the day after tomorrow", "day", "2031-07-16"),
        ("book the van for november the ninth please", "day", "2031-11-09"),
        ("book the van at twenty past four pm", "at", "16:20"),
        ("book the van at 6:05", "at", "06:05"),
        ("my blood group is O-", "blood", "O-"),
        ("my blood group is o plus", "blood", "O+"),
        ("show me the tie menu", "menu", "Thai"),
        ("shut valve six", "valve", "valve 6"),
        ("remind me to descale kettle later", "note", "descale kettle"),
        ("open locker r w seven two double b", "locker", "RW7 2BB"),
        ("ring Priya", "contact", "Priya Nair"),
    ],
)
def test_a_value_is_read(models, kind, text, slot, value):
    answer = models[kind].parse(text, now=NOW)
    assert (slots(answer), answer["unknown"]) == ({slot: value}, [])


@pytest.mark.parametrize("kind", LEARNT)
@pytest.mark.parametrize(
    ("text", "slot", "heard"),
    [
        ("close valve 5", "valve", "valve 5"),
        ("shut valve sixty", "valve", "valve sixty"),
        ("shut valve six hundred", "valve", "valve six hundred"),
        ("my blood group is B-", "blood", "B-"),
        ("bring me the Sudanese menu", "menu", "Sudanese"),
        ("show me the food menu", "menu", "food"),
        ("set the pressure to nine hundred and two", "level", "nine hundred and two"),
        ("open locker r w seven three double b", "locker", "r w seven three double b"),
        ("phone Tom", "contact", "Tom"),
    ],
)
def test_an_unlisted_value_is_unknown(models, kind, text, slot, heard):
    answer = models[kind].parse(text, now=NOW)
    assert slots(answer) == {}
    (unknown,) = answer["unknown"]
    assert (unknown["slot"], text[unknown["start"] : unknown["end"]]) == (slot, heard)


def test_the_rule_system_reads_a_whole_phrase(models):
    assert slots(models["rule"].parse("pressure ten thousand")) == {}
    assert slots(models["rule"].parse("pressure eighty five")) == {"level": "85"}


@pytest.mark.parametrize("kind", LEARNT)
def test_a_decode_counts_from_each_utterances_time(models, kind):
    utterance = models[kind].utterance("book the van for tomorrow")
    utterance.now = NOW
    ((_, parse),) = models[kind].decode([utterance], "transcript")
    assert parse.items == parse_items("inform(day=2031-07-15)")


def check_lists(model, others, by_sound):
    def contact(text, values):
        return slots(model.parse(text, values=values)).get("contact")

    own = {"contact": [*others, *FRIENDS]}
    assert contact("ring ada whitlock", own) == "Ada Whitlock"
    assert contact("ring Ada please", own) == "Ada Whitlock"
    assert contact("ring Kim", own) is None
    assert contact("ring Rosa Marsh", own) is None
    if by_sound:
        assert contact("phone ada witlock", own) == "Ada Whitlock"
        assert contact("ring Shawn", own) == "Sean Adeyemi"
    for later in (None, {"contact": []}, {"contact": ["Lev Hart"]}, {"menu": ["Swiss"]}):
        assert contact("ring ada whitlock", later) is None
    assert contact("ring Rosa Marsh", None) == "Rosa Marsh"


@pytest.mark.parametrize("kind", [*SETTINGS, "templates"])
@pytest.mark.parametrize("others", [[], CROWD], ids=["short", "long"])
def test_a_list_serves_its_own_request_alone(models, kind, others):
    check_lists(models[kind], others, by_sound=kind in LEARNT)


@pytest.mark.slow
def test_the_linker_takes_a_list(depot):
    network = {
        key: value for key, value in SETTINGS["tagger"].items() if key != "error_elimination"
    }
    written = network | {"epochs": 4, "folds": 2, "train_on": ["transcript", "simulated"]}
    check_lists(slu.load(build(depot, "linker", written)), CROWD, by_sound=True)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"contacts": ["Ada"]}, "no slot 'contacts'.*contact"),
        ({"contact": "Ada"}, "a list of strings"),
        ({"contact": ["Ada", 7]}, "a list of strings"),
        ({"contact": ["Ada"] * (MAX_VALUES + 1)}, "the limit is 10000"),
        ({"contact": ["a" * 201]}, "more than 200 characters"),
        ({"level": ["7"]}, "takes no list"),
        (["Ada"], "a list for each slot"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_list_is_refused(models, values, message):
    with pytest.raises(InputError, match=message):
        models["rule"].parse("ring Ada", values=values)
    assert slots(models["rule"].parse("ring Rosa Marsh")) == {"contact": "Rosa Marsh"}


def test_a_json_request_brings_its_list(models, cli, monkeypatch):
    requests = [{"values": {"contact": FRIENDS}}, {"values": {"nobody": []}}, {}]
    lines = "\n".join(json.dumps({"text": "ring Varga"} | each) for each in requests)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    own, bad, plain = map(
        json.loads, cli("parse", models["concepts"].directory, "--json")[1].splitlines()
    )
    assert (slots(own), slots(plain)) == ({"contact": "Kim Varga"}, {})
    assert "no slot 'nobody'" in bad["error"]
