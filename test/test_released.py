"""Models that the released commit packed still open, and give the same items."""

import gc
import json
import shutil
import sys
import tempfile

import pytest
import soundfile
import torch
import transformers

import slu
from slu.asr.settings import VoiceSettings
from slu.asr.synthesis import synthesise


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


COMMIT = "28da07f"
DOMAIN = """
language: en
slots:
  place: {values: [London, Paris, Rome, Oslo]}
  seats: {type: number, values: [two, three, twelve, twenty]}
  day: {type: date, values: [tomorrow, march fifth, june first]}
  at: {type: time, values: [eight pm, nine thirty am]}
sentences:
  - "[go | drive] to {place} [{day} | ] [please | ]"
  - "{seats} seats [to {place} | at {at}]"
  - {text: "[goodbye | that is all]", items: bye()}
generate: {train: 120, valid: 12, dev: 4, test: 0, held_out: 0}
"""
TEXTS = ["go to Rome tomorrow", "twelve seats at eight pm", "two seats to Oslo", "goodbye"]
TINY = {
    "embeddings": "none",
    "embedding_size": 16,
    "hidden": 16,
    "epochs": 4,
    "learning_rate": 0.03,
}


@pytest.fixture(scope="module")
def old(root, shell, tmp_path_factory):
    """Run a program from the released commit's tree, with its package first on the path."""
    tree = tmp_path_factory.mktemp("released")
    if shell("git", "-C", root, "cat-file", "-e", COMMIT, check=False).returncode:
        pytest.skip(f"this copy of the repository lacks commit {COMMIT}")
    shell("git", "-C", root, "archive", "--output", tree / "tree.tar", COMMIT)
    shutil.unpack_archive(tree / "tree.tar", tree, filter="data")
    return lambda *words: shell(*words, cwd=tree, env={"PYTHONPATH": str(tree)}).stdout


def write_encoder(folder):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *" ".join(TEXTS).lower().split()]
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(numbers), intermediate_size=16, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab=numbers).save_pretrained(folder)
    return str(folder)


def pack(old, folder, system, **more):
    """Train one system with the released recipe, and return its packed model."""
    (folder / "domain.yaml").write_text(DOMAIN)
    config = {"catalogue": {"tiny": TINY | system}, "systems": ["tiny"], **more}
    (folder / "tiny.yaml").write_text(json.dumps(config))
    options = ["--corpus", folder / "domain.yaml", "--config", folder / "tiny.yaml"]
    old("egs/template/run.sh", *options, "--work-dir", folder / "work", "--nj", 1)
    model = (folder / "work/exp/model").rename(folder / "model")
    shutil.rmtree(folder / "work")
    assert json.loads((model / "model.json").read_text())["format"] == 1
    return model


def compare(old, cli, model, *arguments):
    """Return the answers of today's `slu parse`, and of the released one."""
    words = ["parse", model, *arguments, "--now", "2027-01-31T09:00"]
    code, output, errors = cli(*words)
    assert code == 0, errors
    return output, old(sys.executable, "-m", "slu", *words)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["focus", "encoder"])
def test_a_model_that_the_released_commit_trains_gives_its_items(old, cli, tmp_path, kind):
    if kind == "focus":
        system = {"base": "focus_lf_ee"}
    else:
        encoder = {"model": write_encoder(tmp_path / "bert"), "learning_rate": 0.003}
        system = {"base": "crf_ee", "encoder": encoder, "dropout": 0.1}
    model = pack(old, tmp_path, system)
    now, then = map(answers, compare(old, cli, model, *TEXTS))
    assert now == then
    assert {"Rome", "2027-02-01", "12", "20:00"} <= {item[2] for each in now for item in each}


@pytest.mark.slow
def test_an_audio_model_that_the_released_commit_trains_gives_its_items(old, cli, root, tmp_path):
    """The recogniser is barely trained, so the class trigram decides what it hears."""
    asr = {
        "synthesis": {"train": {}, "valid": {"voices": "valid"}, "dev": {}},
        "trainings": {"own": {"config": str(root / "test/asr/tiny_asr.yaml"), "epochs": 3}},
        "sources": {"own": {"model": "own", "beam": 4, "nbest": 2, "bias_weight": 2}},
    }
    model = pack(old, tmp_path, {"base": "crf_ee"}, asr=asr)
    assert (model / "asr/own/bias/sentences.json").exists()
    for number, text in enumerate(TEXTS):
        soundfile.write(tmp_path / f"{number}.wav", *synthesise(text, "en", VoiceSettings(), text))
    recordings = [f"--audio={path}" for path in sorted(tmp_path.glob("*.wav"))]
    now, then = compare(old, cli, model, *recordings)
    assert answers(now) == answers(then)
    assert any(answers(now))
    texts = ([json.loads(line)["text"] for line in each.splitlines()] for each in (now, then))
    assert next(texts) == next(texts)
