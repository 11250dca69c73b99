"""Models that the released commit packed still open, and give the same items."""

import gc
import json
import tempfile

import pytest

import slu


def items(answer):
    return [(item["act"], item["slot"], item["value"]) for item in answer["items"]]


def answers(output):
    return [items(json.loads(line)) for line in output.splitlines()]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def released(corpora):
    if not (folder := corpora.parent / "released").is_dir():
        pytest.skip("there is no released/ directory beside $SLU_CORPORA")
    return folder


@pytest.mark.parametrize("kind", ["tagger", "linker", "concepts"])
def test_a_released_model_gives_its_items(released, kind, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before = contents(released / kind)
    model = slu.load(released / kind)
    found = model.parse_many((released / "sentences.txt").read_text().splitlines())
    assert list(map(items, found)) == answers((released / f"{kind}.jsonl").read_text())
    assert contents(released / kind) == before
    assert list(tmp_path.glob("slu-model-*"))
    del model, found
    gc.collect()
    assert not list(tmp_path.glob("slu-model-*"))
