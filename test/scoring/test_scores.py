import json
import random

import kaldialign
import pytest

from slu.domain.items import Item
from slu.scoring.bootstrap import interval, p_value, resample
from slu.scoring.edits import count_edits
from slu.scoring.semantic import count
from slu.scoring.tuning import coordinate_ascent

REFERENCE = "u1 inform(a=1); inform(b=2)\nu2 bye()\nu3\nu4 inform(a=1)\n"


def test_scores_worked_out_on_paper(cli, write):
    hypothesis = write("hyp", "u3\nu1 inform(b=2); inform(a=9); inform(b=2)\nu2 bye(); ack()\n")
    found = json.loads(cli("score", write("ref", REFERENCE), hypothesis, "--json")[1])
    expected = {"precision": 50, "recall": 50, "f1": 50, "accuracy": 25, "fser": 75}
    assert found == expected | {"utterances": 4, "missing": 1}


@pytest.mark.parametrize("command", ["score", "wer"])
def test_a_key_that_the_reference_lacks_is_an_error(cli, write, command):
    code, _, error = cli(command, write("ref", REFERENCE), write("hyp", "u9 bye()\n"))
    assert code == 1
    assert "'u9'" in error


def test_mixed_scripts_and_missing_hypotheses(cli, write):
    reference = write("ref", "u1 播放hello\nu2 a b\n")
    found = json.loads(cli("wer", reference, write("hyp", "u1 播放hallo\n"), "--json")[1])
    assert (found["errors"], found["tokens"], found["rate"], found["missing"]) == (3, 5, 60, 1)


def test_error_counts_equal_kaldialigns():
    chance = random.Random(0)
    for _ in range(300):
        one, other = (chance.choices(["a", "bb", "c"], k=chance.randint(1, 9)) for _ in range(2))
        ours, theirs = count_edits([(one, other)]), kaldialign.edit_distance(one, other)
        assert ours.errors == theirs["total"]
        assert ours.insertions - ours.deletions == theirs["ins"] - theirs["del"]


def runs(right, size=400):
    return [[count([Item("a")], [Item("a")] * (n < right)) for n in range(size)]]


def test_the_interval_matches_the_binomial_one():
    low, high = interval(resample(runs(200))["accuracy"])
    assert (low, high) == pytest.approx((50 - 4.9, 50 + 4.9), abs=0.6)


def test_pairing_finds_a_small_steady_gain():
    base = resample(runs(200))["accuracy"]
    assert p_value(resample(runs(210))["accuracy"] - base) < 0.01
    assert p_value(resample(runs(201))["accuracy"] - base) > 0.3
    assert p_value(base - base) == 1


def test_tuning_finds_the_peak_and_leaves_idle_parameters_alone():
    grid = {"x": [0, 1, 2, 3], "y": [0, 1, 2, 3]}
    assert coordinate_ascent(lambda p: -abs(p["x"] - 3), {"x": 0, "y": 2}, grid) == {"x": 3, "y": 2}


def test_a_typed_label_counts_as_what_it_resolves_to(cli, write):
    write("data/lang/ontology.yaml", "{language: en, slots: {day: {type: date}}}")
    write("data/dev/now", "u1 2030-05-01T10:00\n")
    reference = write("data/dev/semantic", "u1 inform(day=tomorrow)\n")
    for day, f1 in (("2030-05-02", "100.00"), ("tomorrow", "100.00"), ("2030-05-03", "0.00")):
        assert f"f1 {f1}" in cli("score", reference, write("hyp", f"u1 inform(day={day})\n"))[1]
