"""The shell drives: users' own lines, stages and scripts, and each step by hand."""

import json
import re
import shutil
from pathlib import Path

import pytest

import slu
from slu.kaldi.tables import read_table, write_table

STEPS = """make_fbank train_asr train_lm decode_asr rescore dump_encoder make_graphs train_slu
decode_slu score pack""".split()  # noqa: SIM905
OWN = """
if stage 14 "Count"; then
  slu step --in exp/model --in exp/mine --out exp/count -- local/count.sh exp/mine/lines {out}
fi
"""


@pytest.fixture
def new(shell, root, tmp_path):
    """A recipe from `slu new`, with a small domain and the quickest system."""
    folder = tmp_path / "new"
    shell("slu", "new", folder)
    shutil.copy(root / "test/recipe/domain.yaml", folder)
    (folder / "conf/recipe.yaml").write_text("{corpus: {path: domain.yaml}, systems: [rule]}")
    return folder


def script(path, text):
    path.write_text(f"#!/usr/bin/env bash\nset -e\n{text}\n")
    path.chmod(0o755)


def made(done):
    return re.findall(r"^  (?:redoing|making|would make|may redo) ([^:,\n]+)", done, re.MULTILINE)


def test_a_users_steps_run_in_their_place_and_go_stale(new, shell, tmp_path):
    script(new / "local/count.sh", 'wc -l < "$1" > "$2/lines"')
    between = "slu step --out exp/mine -- local/count.sh data/dev/text {out}\n"
    text = (new / "run.sh").read_text().replace("if stage 10 ", f"{between}if stage 10 ")
    (new / "run.sh").write_text(text + OWN)
    work = tmp_path / "work"

    def run(*options, **others):
        return shell(new / "run.sh", "--work-dir", work, *options, **others).stderr

    first = run()
    places = [first.index(each) for each in ("Stage 9", "exp/mine", "Stage 10", "Stage 14")]
    assert places == sorted(places)
    count = len(read_table(work / "data/dev/text"))
    assert (work / "exp/mine/lines").read_text() == f"{count}\n"
    assert made(run()) == []
    (new / "domain.yaml").write_text((new / "domain.yaml").read_text().replace("dev: 40", "dev: 9"))
    assert {"exp/mine", "exp/count"} <= {*made(run())}
    assert made(run("--stage", 14, "--force")) == ["exp/count"]
    assert "14\tCount" in shell(new / "run.sh", "--help").stdout
    assert "no stage from 15" in run("--stage", 15, check=False)


def test_a_recipes_own_script_takes_the_place_of_ours(new, shell):
    script(new / "local/decode_slu.sh", 'mkdir -p "${!#}"; cp "${@: -2:1}/semantic" "${!#}"')
    script(new / "local/pack.sh", '"$SLU_ROOT/local/pack.sh" "$@"; cp exp/model/model.json seen')
    assert "would run local/decode_slu.sh" in shell(new / "run.sh", "--dry-run").stdout
    shell(new / "run.sh")
    assert {row["f1"] for row in json.loads((new / "exp/results.json").read_text())} == {100}
    assert (new / "seen").exists()


def test_a_dry_run_writes_nothing_and_force_redoes_the_chosen_stages(new, shell):
    def state():
        return {path: path.lstat().st_ctime_ns for path in [new, *new.rglob("*")]}

    def run(*options):
        done = shell(new / "run.sh", *options)
        return done.stdout + done.stderr

    before = state()
    assert "would make data: it is missing" in run("--dry-run")
    assert state() == before
    run()
    assert made(run("--dry-run")) == []
    (new / "domain.yaml").write_text((new / "domain.yaml").read_text().replace("Oslo", "Lima"))
    before = state()
    listed = run("--dry-run")
    assert re.search(r"would make data: \S*domain.yaml changed", listed)
    assert "may redo exp/slu/rule/seed1, if data changes" in listed
    assert state() == before
    run()
    decodes = [f"exp/slu/rule/seed1/decode_transcript/{name}" for name in ("valid", "dev")]
    assert made(run("--force", "--stage", 11, "--stop-stage", 11)) == decodes


def test_a_repack_keeps_the_old_model_and_names_its_edits(new, shell):
    shell(new / "run.sh")
    for number, word in enumerate(["Lima", "Bern"], 1):
        (new / "domain.yaml").write_text(
            (new / "domain.yaml").read_text().replace("Oslo,", f"Oslo, {word},")
        )
        shown = shell(new / "run.sh").stderr
        assert slu.load(new / f"old/exp/model.{number}").parse("go to oslo")["items"]
        assert ("your changes to lang/ontology.yaml" in shown) == (number == 2)
        with (new / "exp/model/lang/ontology.yaml").open("a") as stream:
            stream.write("# mine\n")


@pytest.mark.parametrize("name", STEPS)
def test_every_step_explains_its_options(root, shell, name):
    path = root / "local" / f"{name}.sh"
    shown = shell(path, "--help").stdout
    options = re.search(r'^options="(.*?)"', path.read_text(), re.MULTILINE)[1].split()
    assert all(f"--{each.replace('_', '-')} " in shown for each in [*options, "cmd", "nj"])
    assert "unknown option --nosuch" in shell(path, "--nosuch", "1", check=False).stderr


def test_the_text_steps_by_hand(training, root, shell, write, tmp_path):
    for name, own in {"train": "my train", "valid": "held", "dev": "eval", "lang": "l"}.items():
        shutil.copytree(training.workspace.data / name, tmp_path / own)
    texts = read_table(tmp_path / "eval/text")
    write_table(tmp_path / "eval/hyps/a/text", {f"{key}-1": text for key, text in texts.items()})
    write("small.yaml", "{base: crf_ee, hidden: 16, embeddings: none, epochs: 5, batch_size: 8}")

    def step(name, *words):
        return shell(root / "local" / f"{name}.sh", *words, cwd=tmp_path).stderr

    step("make_graphs", "l", "eval", "graphs")
    step("train_slu", "--config", "small.yaml", "--nj=1", "l", "my train/", "held", "system")
    words = "--graphs", "graphs", "--shard_size", 15, "--cmd", "slu job --mem 1G"
    step("decode_slu", *words, "system", "eval", "decoded")
    assert "making" not in step("decode_slu", *words, "system", "eval", "decoded")
    step("score", "l", "eval", "decoded", "eval", "graphs", "scores")
    (row,) = json.loads((tmp_path / "scores/results.json").read_text())
    assert (row["set"], row["f1"] > 60) == ("eval", True)
    assert "| graphs | eval | 0.0 |" in (tmp_path / "scores/RESULTS.md").read_text()
    step("pack", "system", "model")
    assert slu.load(tmp_path / "model").parse("go to oslo")["items"][0]["value"] == "Oslo"
    assert "# Ended (code 0)" in (tmp_path / "log/decoded/decode.1.log").read_text()


@pytest.mark.slow
def test_the_released_recipe_runs_unchanged(corpora, root, shell, tmp_path):
    if not (released := corpora.parent / "released/recipe").is_dir():
        pytest.skip("there is no released/ beside $SLU_CORPORA")
    recipe = shutil.copytree(released, tmp_path / "recipe", copy_function=shutil.copyfile)
    for folder in (recipe, *filter(Path.is_dir, recipe.iterdir())):
        folder.chmod(0o755)
    (recipe / "path.sh").write_text((recipe / "path.sh").read_text().replace("CHECKOUT", str(root)))
    shell("bash", recipe / "run.sh")
    items = slu.load(recipe / "exp/model").parse("find me a cheap tie restaurant")["items"]
    assert {item["value"] for item in items} == {"cheap", "Thai"}
