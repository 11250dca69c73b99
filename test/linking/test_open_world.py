"""One small linker, with no template matcher, on typed, spelt, unlisted and new values."""

import dataclasses
import random
from datetime import datetime

import pytest

from slu.corpora.prepare import prepare
from slu.corpora.utterances import Training, Workspace
from slu.domain.elimination import Domain
from slu.domain.items import Item, parse_items
from slu.domain.ontology import Ontology
from slu.graph.combine import combine
from slu.graph.settings import InputSettings
from slu.graph.utterance import Utterance
from slu.kaldi.nbest import Hypothesis
from slu.linking.settings import LinkerSettings
from slu.linking.system import LinkerSystem
from slu.linking.trainer import _read
from slu.linking.unseen import vary
from slu.tagging.trainer import train

DOMAIN = """
language: en
slots:
  guests: {type: number, range: [1, 30]}
  day: {type: date}
  at: {type: time}
  door: {values: [gate 1, gate 2, gate 3, gate 6, lobby, car park]}
  host: {values: [Maria Novak, Tom Baxter, Priya Nair, Oscar Lund, Wendy Cho, Ivan Petrov, R/GA]}
  blood: {values: [A, A+, A-, B, B+, B-]}
  snack: {open: true, values: [crisps, green olives, peanuts, rye bread, grapes, soft cheese]}
sentences:
  - "we expect {guests} guests [today | ]"
  - "move the party to {day}"
  - "we start at {at}"
  - "open [the | ] {door} [please | now | ]"
  - "[ring | page] {host} [please | for me | ]"
  - "my blood group is {blood}"
  - "[buy | order] {snack} for the party"
generate: {train: 420, valid: 30, dev: 0, test: 0, held_out: 0}
"""
SETTINGS = LinkerSettings(
    embedding_size=32,
    hidden=32,
    epochs=5,
    learning_rate=0.02,
    folds=2,
    train_on=("transcript", "simulated"),
)
NOW = datetime(2031, 6, 11, 9)


@pytest.fixture(scope="module")
def party(tmp_path_factory):
    folder = tmp_path_factory.mktemp("party")
    (folder / "domain.yaml").write_text(DOMAIN)
    prepare("domain", folder / "domain.yaml", data := folder / "data", {}, None)
    return Training(Domain(Ontology.load(data / "lang")), Workspace(data, data), seed=1)


@pytest.fixture(scope="module")
def parse(party, tmp_path_factory):
    folder = tmp_path_factory.mktemp("linker")
    parts = [folder / "all", folder / "one", folder / "two"]
    for fold, part in zip([None, (0, 2), (1, 2)], parts, strict=True):
        train(SETTINGS, party, part, fold)
    LinkerSystem.train(SETTINGS, dataclasses.replace(party, parts=parts), folder)
    linker = LinkerSystem(SETTINGS, party.domain, folder, "cpu")

    def run(*texts):
        graph = combine({"a": [*map(Hypothesis, texts)]}, InputSettings(), party.domain.pronouncer)
        return linker.understand([Utterance("u", graph, texts[0], now=NOW)], {})[0]

    return run


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("we expect twenty seven guests", "inform(guests=27)"),
        ("we expect 14 guests today", "inform(guests=14)"),
        ("we expect for guests", "inform(guests=4)"),
        ("move the party to the day after tomorrow", "inform(day=2031-06-13)"),
        ("move the party to the ninth of august", "inform(day=2031-08-09)"),
        ("we start at quarter to nine pm", "inform(at=20:45)"),
        ("we start at 6:40", "inform(at=06:40)"),
        ("my blood group is A-", 'inform(blood="A-")'),
        ("my blood group is b plus", 'inform(blood="B+")'),
        ("my blood group is A", "inform(blood=A)"),
        ("open gate to please", "inform(door=gate 2)"),
        ("ring tom backster", "inform(host=Tom Baxter)"),
        ("page r ga for me", 'inform(host="R/GA")'),
        ("ring w e n d y c h o please", "inform(host=Wendy Cho)"),
        ("buy lemonade for the party", "inform(snack=lemonade)"),
        ("order salted almonds for the party", "inform(snack=salted almonds)"),
    ],
)
def test_values_are_read_whole_and_resolved(parse, text, items):
    found = parse(text)
    assert (found.items, found.unknown) == (list(parse_items(items)), [])


@pytest.mark.parametrize(
    ("text", "slot", "heard"),
    [
        ("open gate 4 please", "door", "gate 4"),
        ("my blood group is O+", "blood", "O+"),
        ("open gate sixty", "door", "gate sixty"),
        ("ring Mario Kovalenko please", "host", "Mario Kovalenko"),
        ("we expect forty five guests", "guests", "forty five"),
    ],
)
def test_an_unlisted_or_out_of_range_value_is_unknown(parse, text, slot, heard):
    answer, start = parse(text).to_json(), text.index(heard)
    place = {"heard": heard, "group": None, "start": start, "end": start + len(heard)}
    assert (answer["items"], answer["unknown"]) == ([], [{"act": "inform", "slot": slot, **place}])


def test_a_homophone_counts_as_the_listed_word_and_keeps_its_own_spelling(parse):
    (own,), (listed,) = (parse(f"ring Wendy {name}").scored_items for name in ("Choe", "Cho"))
    assert own == listed._replace(heard="Wendy Choe")
    assert parse("buy choe for the party").items == [Item("inform", "snack", "choe")]


def test_an_impossible_date_is_not_cut_down_to_a_possible_one(parse):
    assert parse("move the party to the thirty first of april").items == []


def test_a_later_hypothesis_gives_the_reading_and_rival_readings_exclude_each_other(parse):
    found = parse("we expect elephant guests", "we expect eleven guests")
    assert found.items == [Item("inform", "guests", "11")]
    assert len(parse("we expect thirteen guests", "we expect thirty guests").items) == 1


def test_a_part_of_a_name_finds_it_in_a_requests_own_list_alone(parse, party):
    with party.domain.using({"host": ["Greta Holm", "Sam Reyes"]}, ["ring", "greta"]):
        assert parse("ring greta please").items == [Item("inform", "host", "Greta Holm")]
        assert parse("ring tom baxter").items == []
    assert parse("ring greta please").items == []
    assert parse("ring tom baxter").items == [Item("inform", "host", "Tom Baxter")]


def test_varied_examples_are_labelled_for_the_changed_lists(party):
    labelled = _read(SETTINGS, party, party.folds(2))
    domain, varied = vary(labelled, party, random.Random(0))
    before, after = ({*each.ontology.slots["host"].values} for each in (party.domain, domain))
    assert before - after
    hosts = {item.value for each in varied for item in each.items if item.slot == "host"}
    assert hosts
    assert hosts <= after - before
    assert any(not each.items and each.transcript.startswith("ring") for each in varied)
