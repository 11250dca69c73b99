"""The readers of SLURP and PIZZA, against the figures that their authors' answers give."""

import json

import pytest

from slu.corpora import pizza, slurp
from slu.corpora.datadir import DataDir, write_turns
from slu.corpora.parts import split
from slu.domain.items import Item
from slu.domain.locate import written_runs
from slu.domain.text import tokens
from slu.scoring.partial import count_partly
from slu.scoring.semantic import scores, total


def test_hermits_answers_score_as_slurps_own_scorer_has_them(corpora):
    lines = next(corpora.glob("slurp/experiments/predictions/*")).read_text().splitlines()
    answers = {row["file"].removesuffix(".flac"): row for row in map(json.loads, lines)}
    intents, counts = [], []
    for turn in slurp.read(corpora / "slurp").sets["test"]:
        row = answers[turn.key.partition("-")[2]]
        intents.append(Item(f"{row['scenario']}_{row['action']}") in turn.items)
        found = [Item("inform", each["type"], each["filler"]) for each in row["entities"]]
        counts.append(count_partly(turn.items, found))
    assert 100 * sum(intents) / len(intents) == pytest.approx(78.0, abs=0.05)
    assert scores(total(counts))["f1"] == pytest.approx(71.6, abs=0.05)


def test_few_shots_leave_the_other_scenarios_with_no_meaning(corpora):
    sets = slurp.read(corpora / "slurp", "ten_shot_ids.txt").sets
    trained, scored = ({turn.items[0] for turn in sets[n] if turn.items} for n in ("train", "test"))
    assert (len(sets["train"]), len(trained), len(sets["test"])) == (290, 29, 6816)
    assert {item.act.split("_")[0] for item in scored} == {i.act.split("_")[0] for i in trained}
    assert "valid" not in sets


def test_each_line_of_a_pizza_order_is_a_group_in_the_order_said(corpora, tmp_path):
    corpus = pizza.read(corpora / "pizza")
    write_turns(tmp_path, turns := corpus.sets["train"])
    data, ontology = DataDir(tmp_path), corpus.ontology
    parts = [part for turn in turns for part in split(data, turn.key, ontology)[0]]
    assert len(parts) == sum(len(turn.groups) for turn in turns) > len(turns) == 348
    assert all(sum(item.slot == "number" for item in part.items) == 1 for part in parts)
    are_said = [
        bool(written_runs(item, tokens(part.text, "en"), ontology))
        for part in parts
        for item in part.items
        if item.slot == "topping"
    ]
    assert sum(are_said) > 0.99 * len(are_said)
