"""The audio stages on several nodes, killed, out of space, and after a recording has changed."""

import json
import shutil

import pytest
import torch

from slu.asr.checkpoints import Checkpoint
from slu.kaldi.tables import read_table

pytestmark = pytest.mark.slow

RECIPE = """
corpus: {{path: domain.yaml}}
asr:
  synthesis: {{asr_train: {{sentences: corpus, count: 16}}, train: {{}}, valid: {{}}, test: {{}}}}
  trainings:
    pretrain: {{data: [asr_train], config: "{config}", epochs: 3}}
    finetune: {{data: [asr_train], config: "{config}", epochs: 3, start: pretrain}}
  lm_data: [asr_train]
  lm: {{epochs: 3}}
  sources: {{own: {{model: finetune, beam: 2, lm_weight: 0.3}}}}
  rescore: {{source: own}}
  encoder: own
catalogue: {{crf: {{acoustic: mean, embeddings: none, epochs: 2, hidden: 8, embedding_size: 8}}}}
systems: [crf]
"""
LOOPBACK = {"GLOO_SOCKET_IFNAME": "lo"}


@pytest.fixture(scope="module")
def spoken(fresh, tiny_config):
    def make(folder):
        recipe = fresh(folder)
        (folder / "conf/recipe.yaml").write_text(RECIPE.format(config=tiny_config))
        lines = (folder / "domain.yaml").read_text().splitlines()
        lines = [line for line in lines if not line.startswith("generate:")]
        sizes = "generate: {train: 16, valid: 6, dev: 0, test: 6}"
        (folder / "domain.yaml").write_text("\n".join([*lines, sizes]))
        return recipe

    return make


@pytest.fixture(scope="module")
def unbroken(spoken, tmp_path_factory):
    recipe = spoken(tmp_path_factory.mktemp("unbroken") / "recipe")
    recipe.run("--nj", 1)
    return recipe


def test_killed_and_out_of_space_in_every_audio_stage(unbroken, spoken, kill_when, tmp_path):
    recipe = spoken(tmp_path / "recipe")
    commands = (recipe.folder / "cmd.sh").read_text()
    for stage, pattern, size in [
        (1, "data/train/.speech.partial/wav/*", 20_000),
        (2, "dump/fbank/.*.partial/feats.ark", 20_000),
        (3, "exp/.asr_pretrain.partial/checkpoint.pth", 60_000),
        (4, "exp/.asr_finetune.partial/1epoch.pth", 60_000),
        (5, "exp/lm/.lstm.partial/checkpoint.pth", 60_000),
        (6, "exp/sources/.own.partial", 20_000),
        (6, "exp/hyps/own/.*.partial", 0),
        (7, "exp/sources/.rescored.partial", 20_000),
        (8, "dump/encoder/.*.partial", 2_000),
        (9, "exp/graphs/*/.*.partial", 500),
    ]:
        kill_when(recipe.words("--nj", 1), recipe.folder, pattern)
        if size:
            # A limit on the jobs' files fails a write as a full disk does, and needs no root.
            limited = f"export {{train,cuda,decode}}_cmd='prlimit --fsize={size} slu job'"
            (recipe.folder / "cmd.sh").write_text(limited)
            assert recipe.run("--stop-stage", stage, "--nj", 1, check=False).returncode, stage
            (recipe.folder / "cmd.sh").write_text(commands)
    recipe.run("--nj", 1)
    assert recipe.results() == unbroken.results()
    for name in ("hyps/rescored/test/score", "slu/crf/seed1/decode_own/test/details.jsonl"):
        assert (recipe.exp / name).read_text() == (unbroken.exp / name).read_text()


def test_a_recording_is_followed_by_its_content(unbroken):
    first, second, *_ = read_table(unbroken.folder / "data/test/wav.scp").values()
    shutil.copyfile(shutil.copyfile(first, unbroken.folder / "kept"), first)
    assert "redoing dump/fbank" not in unbroken.run("--stop-stage", 2).stderr
    shutil.copyfile(second, first)
    redone = [line for line in unbroken.run("--stop-stage", 4).stderr.split("\n") if "redo" in line]
    assert [line.split()[1] for line in redone] == ["dump/recordings/test:", "dump/fbank/test:"]


def test_two_nodes_train_one_recogniser(unbroken, spoken, slurm, root, tmp_path):
    """Two processes here give the weights of two Slurm nodes, each having seen half a batch."""
    here, there = spoken(tmp_path / "here"), spoken(tmp_path / "there")
    here.run("--stop-stage", 3, "--nodes", 2, env=LOOPBACK)
    there.run("--stop-stage", 2)
    queue = f"slu job --config {root}/conf/slurm.conf --mem 4G"
    (there.folder / "cmd.sh").write_text(f"export {{train,cuda,decode}}_cmd={json.dumps(queue)}")
    there.run("--stop-stage", 3, "--nodes", 2, env=slurm | LOOPBACK)
    for recipe in (here, there):
        assert ":0/2]" in (recipe.exp / "log/pretrain.1.log").read_text()
    one, other, alone = (
        Checkpoint.load(recipe.exp / "asr_pretrain").weights["ctc.ctc_lo.weight"]
        for recipe in (here, there, unbroken)
    )
    assert torch.equal(one, other)
    assert not torch.equal(one, alone)
    assert torch.cosine_similarity(one.flatten(), alone.flatten(), dim=0) > 0.9
