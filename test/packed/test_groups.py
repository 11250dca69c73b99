"""A packed model's groups, `with`, and suggestions, from a recipe that needs no download."""

import csv
import io
import json
from types import SimpleNamespace

import pytest

import slu
from slu.corpora import records
from slu.domain.items import Item, parse_items
from slu.domain.meaning import Meaning, parse_meaning, read_meanings
from slu.domain.parse import Parse, ScoredItem
from slu.packed.groups import Grouping, likely_cuts
from slu.packed.understanding import Understanding

DOMAIN = """
language: en
slots:
  number: {type: number, range: [1, 9]}
  topping: {values: [ham, olives, onions, tuna]}
  kind: {values: [cola, water, lemonade], with: [drink]}
phrases:
  pizza: "[{number} pizzas with {topping} [and {topping} | ]](@pizza)"
sentences:
  - text: "[i want | bring me] <pizza> [and <pizza> | and [{number} {kind}](@drink) | ]"
    weight: 4
  - "[bring me | ] [{number} {kind}](@drink) [for delivery](deliver)"
  - {text: "[stop | cancel] the order", items: cancel()}
generate: {train: 400, valid: 40, dev: 40, test: 0, held_out: 0}
"""
CONFIG = """
corpus: {path: domain.yaml}
systems: [crf_lf_ee]
defaults:
  tagger: {embeddings: none, embedding_size: 24, hidden: 32, epochs: 6, learning_rate: 0.02}
"""


@pytest.fixture(scope="module")
def recipe(fresh, tmp_path_factory):
    recipe = fresh(tmp_path_factory.mktemp("groups") / "recipe")
    (recipe.folder / "domain.yaml").write_text(DOMAIN)
    (recipe.folder / "conf/recipe.yaml").write_text(CONFIG)
    recipe.run("--nj", 1)
    return recipe


@pytest.fixture(scope="module")
def model(recipe):
    return slu.load(recipe.exp / "model")


def meaning(answer):
    return Meaning.of((Item(i["act"], i["slot"], i["value"]), i["group"]) for i in answer["items"])


def test_groups_are_decoded_scored_and_reported(recipe):
    (row,) = (row for row in recipe.results() if row["set"] == "dev")
    assert min(row["accuracy"], row["groups_accuracy"]) > 85
    decoded = read_meanings(recipe.exp / "slu/crf_lf_ee/seed1/decode_transcript/dev/semantic")
    assert {len(each.groups) for each in decoded.values()} >= {1, 2}
    assert '"2: pizza()"' in (recipe.exp / "report.html").read_text()


@pytest.mark.parametrize("start", ["i want", "Well, I want"], ids=["template", "system"])
def test_each_item_has_its_group_and_its_own_place(model, start):
    text = f"{start} two pizzas with ham and two pizzas with ham and tuna"
    answer = model.parse(text)
    line = "pizza(); inform(number=2); inform(topping=ham)"
    assert str(meaning(answer)) == f"{{{line}}}; {{{line}; inform(topping=tuna)}}"
    places = [(i["group"], i["start"], i["end"]) for i in answer["items"] if i["value"] == "ham"]
    first, last = text.index("ham"), text.rindex("ham")
    assert places == [(0, first, first + 3), (1, last, last + 3)]


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("please cancel the order", "cancel()"),
        ("um two cola for delivery", "{drink(); inform(number=2); inform(kind=cola)}; deliver()"),
        (
            "cancel the order and bring me two pizzas with ham",
            "{cancel()}; {pizza(); inform(number=2); inform(topping=ham)}",
        ),
        (
            [f"i want two pizzas with {x} and three water" for x in ("jam", "ham", "ham ham")],
            "{pizza(); inform(number=2); inform(topping=ham)}; "
            "{drink(); inform(number=3); inform(kind=water)}",
        ),
    ],
)
def test_lone_commands_pairs_and_lists(model, heard, expected):
    assert meaning(model.parse(heard)).key == parse_meaning(expected).key


@pytest.mark.parametrize(("intent", "is_kept"), [("drink()", True), ("", True), ("pizza()", False)])
def test_with_forbids_a_slot_beside_another_intent(model, intent, is_kept):
    items = parse_items(f"inform(kind=cola); {intent}")
    answer = Parse("", [ScoredItem(item, None, 1) for item in items])
    system = SimpleNamespace(understand=lambda *_: [answer])
    (parse,) = Understanding(system, model.domain, Grouping(), {}).read([model.utterance("cola")])
    assert parse.items == items[not is_kept :]


def test_pairs_in_the_labels_do_not_make_a_lone_command_a_group():
    assert not Grouping.learn([parse_meaning("{a()}; {b()}")] * 3 + [parse_meaning("a()")]).alone
    assert Grouping.learn([parse_meaning("{a()}; c()")]).alone == [Item("a")]


def test_neighbours_share_one_cut_which_a_connective_takes():
    probabilities = [0.9, 0, 0.4, 0.3, 0, 0, 0.2, 0]
    assert likely_cuts(probabilities, ()) == {2: pytest.approx(0.7)}
    assert list(likely_cuts(probabilities, [3])) == [3]


def test_suggestions_are_doubtful_distinct_and_can_be_put_back(recipe, cli, write):
    sure = [f"i want two pizzas with {x}" for x in ("ham", "tuna", "olives")]
    odd = ["=cmd|' /C calc'!A0 two lemon aid", 'scrap [that : now] pizzas water, "please"']
    log = write("log.txt", "\n".join([*sure, "", *odd, *odd]))
    code, output, _ = cli("suggest", recipe.exp / "model", log, "--count", 9)
    rows = list(csv.reader(io.StringIO(output.removeprefix("\ufeff"))))
    assert (code, rows[0], len(rows)) == (0, ["sentence", "labels"], 6)
    assert not [cell for row in rows for cell in row if cell.startswith("=")]
    turns = records.read(write("picks.csv", output)).sets["train"]
    assert {turn.text for turn in turns[:2]} == {odd[0], odd[1].replace("[", "(").replace("]", ")")}
    labels = {turn.text: str(turn.meaning) for turn in turns}
    assert labels[sure[0]] == "{pizza(); inform(number=two); inform(topping=ham)}"


def test_suggest_reads_a_recognisers_log_and_keeps_an_earlier_file(recipe, cli, write, tmp_path):
    log = write("log.jsonl", json.dumps({"asr": ["stop the order", "stop the odour"]}))
    words = ["suggest", recipe.exp / "model", log, "--output", picks := tmp_path / "picks.csv"]
    assert cli(*words)[0] == 0
    assert picks.read_text("utf-8-sig") == "sentence,labels\nstop the order,cancel()\n"
    picks.write_text("corrected")
    assert (cli(*words)[0], picks.read_text()) == (1, "corrected")


def test_a_small_corpus_is_scored_calibrated_and_then_learnt_whole(fresh, write, tmp_path):
    """Each act has just one sentence, so those that are split off are new to `train`."""
    rows = [f"go to [place : p{n % 3}] now,go()" for n in range(20)]
    rows += [f"say {name},{name}()" for name in map("w{}".format, range(20))]
    corpus = write("mine.csv", "\n".join(["sentence,labels", *rows]))
    recipe = fresh(tmp_path / "recipe")
    recipe.run("--corpus", corpus, "--systems", "concepts", "--nj", 1)
    assert "learnt by the packed model too" in (recipe.exp / "RESULTS.md").read_text()
    before, packed = (slu.load(recipe.exp / name) for name in ("slu/concepts/seed1", "model"))
    assert "whole_slope" in packed.description.inputs["transcript"].confidence
    held = read_meanings(recipe.folder / "data/dev/semantic").values()
    new = {each.items[0].act for each in held} - {"go"}
    counts = [(model.directory / "concepts.json").read_text() for model in (before, packed)]
    assert new
    assert all(
        [f'"{act}"' in text or f"{act}()" in text for text in counts] == [0, 1] for act in new
    )
