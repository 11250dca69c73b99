"""Short runs on the real corpora. The floors are well under each recipe's RESULTS.md."""

import json

import pytest

import slu
from slu.domain.items import Item
from slu.domain.meaning import read_meanings
from slu.kaldi.nbest import read_nbest

pytestmark = pytest.mark.slow

SHORT = """defaults:
  tagger: {epochs: 4, embeddings: none}
  linker: {epochs: 2, embeddings: none, folds: 2}
"""


@pytest.fixture
def run(root, corpora, shell, write, tmp_path):
    def run(recipe, systems):
        options = ["--work-dir", tmp_path, "--systems", systems, "--config", write("c.yaml", SHORT)]
        shell(root / "egs" / recipe / "run.sh", *options)
        rows = json.loads((tmp_path / "exp/results.json").read_text())
        return {(row["system"], row["input"], row["set"]): row for row in rows}

    return run


def test_catslu(run, tmp_path):
    rows = run("catslu", "crf crf_ee linker")
    plain, repaired, linked = (rows[name, "given", "dev"] for name in ("crf", "crf_ee", "linker"))
    assert 72 < plain["f1"] < repaired["f1"] - 4
    assert linked["f1"] > max(87, repaired["f1"])
    assert linked["packed"]
    lists = read_nbest(tmp_path / "data/dev/hyps/given")
    answers = slu.load(tmp_path / "exp/model").parse_many(each[0].text for each in lists.values())
    found = [[Item(i["act"], i["slot"], i["value"]) for i in each["items"]] for each in answers]
    decoded = read_meanings(tmp_path / "exp/slu/linker/seed1/decode_given/dev/semantic")
    assert found == [each.items for each in decoded.values()]


def test_mtod(run):
    row = run("mtod", "crf")["crf", "transcript", "test"]
    assert row["span_f1"] > 80
    assert row["intent_accuracy"] > 95
