"""What the configuration makes run.sh ask for, seen without running any of it."""

import shutil

import pytest

from slu.asr.settings import AsrSettings, RescoreSettings
from slu.experiment.config import Config, CorpusSettings
from slu.kaldi.tables import write_table
from slu.schema import read_yaml

BASE = """
corpus: {path: domain.yaml, options: {language: en}}
systems: [linker]
embeddings: {epochs: 1}
asr:
  trainings: {first: {data: [train]}, second: {start: first, data: [more]}}
  lm: {epochs: 1}
  sources: {own: {model: second, lm_weight: 0.3}, hub: {model: owner/name}}
  rescore: {source: own}
"""
# In place of `slu plan`, this prints the queue, and each settings file that its steps name.
SPY = """#!/usr/bin/env bash
[[ $1 == plan ]] || exec "$REAL_SLU" "$@"
tr '\\0' '\\n' < "$2" | while read -r word; do
  [[ $word == *.yaml && -f $word ]] && tr '\\n' ' ' < "$word" || printf '%s ' "$word"
done | sed "s#$SLU_SCRATCH##g; s/ --name /\\n/g"
echo "at most $SLU_NJ"
: > "$2"
"""
CHANGES = {
    "stage": "stage: 9",
    "stop_stage": "stop_stage: 9",
    "nj": "nj: 77",
    "ngpu": "ngpu: 2",
    "nodes": "nodes: 2",
    "seeds": "seeds: [2]",
    "systems": "systems: [rule]",
    "all_systems": "{systems: [all], all_systems: [linker, rule]}",
    "corpus.path": "corpus: {path: conf}",
    "corpus.options": "corpus: {options: {language: es}}",
    "corpus.note": "corpus: {note: hello}",
    "inputs": "inputs: {mine: {sources: [own]}}",
    "pack_inputs": "pack_inputs: [hub]",
    "pack_weights": "pack_weights: false",
    "summary": "summary: [{title: a, system: linker, input: own}]",
    "shard_size": "shard_size: 1",
    "catalogue": "catalogue: {linker: {hidden: 3}}",
    "defaults": "defaults: {linker: {hidden: 3}}",
    "embeddings": "embeddings: {hidden: 3}",
    "published": "published: [{system: a, input: b, set: c, source: d, figures: {f1: 1}}]",
    "asr.synthesis": "asr: {synthesis: {extra: {sentences: corpus}}}",
    "asr.features": "asr: {features: {speeds: [0.9, 1.0]}}",
    "asr.trainings": "asr: {trainings: {second: {valid: more}}}",
    "asr.lm_data": "asr: {lm_data: [more]}",
    "asr.lm": "asr: {lm: {units: first}}",
    "asr.sources": "asr: {sources: {own: {bias_weight: [0, 1]}}}",
    "asr.shard_size": "asr: {shard_size: 1}",
    "asr.feature_shard_size": "asr: {feature_shard_size: 1}",
    "asr.folds": "asr: {folds: 3}",
    "asr.encoder": "asr: {encoder: own}",
    "asr.rescore.source": "asr: {rescore: {source: hub}}",
    "asr.rescore.given": "asr: {rescore: {given: hub}}",
    "asr.rescore.arpa": "asr: {rescore: {arpa: lm.arpa}}",
}


@pytest.fixture(scope="module")
def steps(fresh, environment, tmp_path_factory):
    """Gives the steps of a dry run, one a line, with more configuration."""
    recipe = fresh(tmp_path_factory.mktemp("wiring") / "recipe")
    (recipe.folder / "conf/recipe.yaml").write_text(BASE)
    recipe.run("--stop-stage", 1, "--config", _write(recipe, "asr:"))
    shutil.copytree(recipe.folder / "data/valid", recipe.folder / "data/more")
    for name in ("train", "valid", "dev", "more"):
        write_table(recipe.folder / "data" / name / "wav.scp", {})
        write_table(recipe.folder / "data" / name / "utt2spk", {"a": "a", "b": "b"})
    (recipe.folder / "local/slu").write_text(SPY)
    (recipe.folder / "local/slu").chmod(0o755)
    real = {"REAL_SLU": shutil.which("slu", path=environment["PATH"])}

    def steps(more="", **others):
        words = "--dry-run", "--config", _write(recipe, more)
        return recipe.run(*words, env=real | others.pop("env", {}), **others).stdout.splitlines()

    steps.recipe, steps.plain = recipe, steps()
    return steps


def _write(recipe, text):
    (recipe.folder / "more.yaml").write_text(text)
    return recipe.folder / "more.yaml"


def test_every_setting_has_a_case():
    nested = {"corpus": CorpusSettings, "asr": AsrSettings, "asr.rescore": RescoreSettings}
    names = {f"{key}.{name}" for key, kind in nested.items() for name in kind.__struct_fields__}
    tested_below = {"corpus.name", "corpus.where"}
    assert {*Config.__struct_fields__, *names} == {*CHANGES, *nested, *tested_below}


@pytest.mark.parametrize("name", CHANGES)
def test_every_setting_changes_the_steps(steps, name):
    assert steps(CHANGES[name]) != steps.plain


def test_a_corpus_is_found_by_its_name_or_else_asked_for(fresh, write, tmp_path):
    recipe = fresh(tmp_path / "recipe")
    write("recipe/conf/recipe.yaml", "corpus: {name: mine, where: Ask the library.}")
    shared = {"SLU_CORPORA": str(tmp_path)}
    assert "Ask the library." in recipe.run("--stop-stage", 1, env=shared, check=False).stderr
    write("mine/domain.yaml", (recipe.folder / "domain.yaml").read_text())
    recipe.run("--stop-stage", 1, env=shared)
    assert "place" in read_yaml(recipe.folder / "data/lang/ontology.yaml")["slots"]


def step_for(lines, output):
    return next(line for line in lines if f"--out {output} " in line)


def test_a_folds_recogniser_has_never_heard_its_speakers(steps):
    """Here only the training that it starts from has `train` among its data."""
    for k in (1, 2):
        assert f"--hold-out {k} 2" in step_for(steps.plain, f"exp/asr_first_fold{k}")
        assert f"--start exp/asr_first_fold{k} " in step_for(steps.plain, f"exp/asr_second_fold{k}")
        recognition = step_for(steps.plain, f"exp/hyps/own/split_train/{k}")
        assert f"--lm exp/lm/lstm_fold{k} --model exp/asr_second_fold{k} " in recognition
    assert "_fold" not in step_for(steps.plain, "exp/hyps/own/valid")


def test_only_pretrained_recognisers_decode_on_a_gpu(steps):
    lines = steps("ngpu: 2")
    assert "--gpu 0" in step_for(lines, "exp/hyps/own/valid")
    assert "--gpu 1" in step_for(lines, "exp/hyps/hub/valid")
    assert "--gpu 2" in step_for(lines, "exp/asr_first")
