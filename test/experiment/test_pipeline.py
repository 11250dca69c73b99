import fcntl
import json
import re
import shutil
import subprocess

import pytest

import slu
from slu.domain.items import Item
from slu.domain.meaning import read_meanings
from slu.errors import InputError
from slu.kaldi.tables import read_table


@pytest.fixture(scope="module")
def done(fresh, tmp_path_factory):
    """A finished run, in an awkward place, with its sets decoded in shards."""
    recipe = fresh(tmp_path_factory.mktemp("run") / "工作 $(dir)")
    with (recipe.folder / "conf/recipe.yaml").open("a") as stream:
        stream.write("shard_size: 30\n")
    recipe.output = recipe.run(env={"LC_ALL": "C"}).stdout
    return recipe


@pytest.fixture
def restored(done, tmp_path):
    """The finished run, put back afterwards."""
    backup = done.copy(tmp_path / "backup")
    yield done
    shutil.rmtree(done.folder)
    backup.copy(done.folder)


def redone(run):
    return re.findall(r"^  (?:redoing|making) ([^:\n]+)", run.stderr, re.MULTILINE)


def test_a_run_scores_and_packs_its_best_system(done, cli):
    rows = {(row["system"], row["set"]): row for row in done.results()}
    best = rows["crf_lf_ee", "dev"]
    assert best["packed"]
    assert not rows["rule", "dev"]["packed"]
    assert best["f1"] > max(90, rows["rule", "dev"]["f1"])
    decode = done.exp / "slu/crf_lf_ee/seed1/decode_transcript/dev/semantic"
    again = json.loads(cli("score", done.folder / "data/dev/semantic", decode, "--json")[1])
    assert again["f1"] == pytest.approx(best["f1"], abs=1e-3)
    assert f"| **crf_lf_ee** | transcript | {best['f1']:.1f} (" in done.output
    assert "slu parse" in done.output


def test_parse_equals_the_recipes_decoding_wherever_the_model_is(done, shell, tmp_path):
    model = shutil.copytree(done.exp / "model", tmp_path / "moved")
    texts = read_table(done.folder / "data/dev/text")
    lines = "\r\n".join([*texts.values(), "", "word " * 2000, "go to oslo"])
    answers = list(map(json.loads, shell("slu", "parse", model, input=lines).stdout.splitlines()))
    found = [[Item(i["act"], i["slot"], i["value"]) for i in each["items"]] for each in answers]
    decoded = read_meanings(done.exp / "slu/crf_lf_ee/seed1/decode_transcript/dev/semantic")
    assert found == [
        *(each.items for each in decoded.values()),
        [],
        [],
        [Item("inform", "place", "Oslo")],
    ]
    assert "the limit is 1000" in answers[-2]["error"]
    assert not [path for path in model.rglob("*") if path.suffix in (".pt", ".pkl", ".py")]


def test_the_python_interface(done):
    model = slu.load(done.exp / "model")

    def values(heard):
        return [(item["value"], item["heard"]) for item in model.parse(heard)["items"]]

    assert values("Take me to BERLYN!") == [("Berlin", "BERLYN")]
    assert values("12 seats to the big apple") == [("New York", "the big apple"), ("twelve", "12")]
    assert values("Tell the driver to Ring Twice.") == [("Ring Twice", "Ring Twice")]
    assert values([("go to rome", -9.0), ("go to paris", -1.0)]) == [("Paris", "paris")]
    assert values({"a": ["go to rome"], "b": ["go to bed"]}) == [("Rome", "rome")]
    assert model.description.name == "crf_lf_ee"
    assert model.parse("M^{ME} { <s> <eps> #0")["text"] == "M^{ME} { <s> <eps> #0"
    with pytest.raises(InputError, match="limit"):
        model.parse("word " * 2000)


def test_a_model_of_a_later_format_is_refused(done, tmp_path):
    model = shutil.copytree(done.exp / "model", tmp_path / "model")
    written = json.loads((model / "model.json").read_text())
    (model / "model.json").write_text(json.dumps(written | {"format": 99}))
    with pytest.raises(InputError, match="Upgrade slu"):
        slu.load(model)


def test_a_rerun_does_nothing(done):
    assert redone(done.run("--nj", "1")) == []


def test_a_moved_recipe_has_nothing_to_redo(done, tmp_path):
    assert redone(done.copy(tmp_path / done.folder.name).run()) == []


def test_an_edited_reference_redoes_only_the_scores(restored):
    before, path = restored.results(), restored.folder / "data/dev/semantic"
    path.write_text(path.read_text().replace("inform(", "deny(", 1))
    assert "exp/scores as it is, though it is stale" in restored.run("--stage", "13").stderr
    assert redone(restored.run()) == ["exp/scores"]
    assert restored.results() != before


NETWORK, TAGGER = "exp/networks/crf_lf_ee/seed", "exp/slu/crf_lf_ee/seed"


@pytest.mark.parametrize(
    ("file", "old", "new", "trainings"),
    [
        (
            "data/train/semantic",
            "Rome",
            "Oslo",
            [f"{NETWORK}1", "exp/slu/rule/seed1", f"{TAGGER}1"],
        ),
        (
            "domain.yaml",
            "Oslo,",
            "Oslo, Lima,",
            ["exp/embeddings/bilm24", f"{NETWORK}1", "exp/slu/rule/seed1", f"{TAGGER}1"],
        ),
        ("domain.yaml", "language: en", "language: en  # English", []),
        ("conf/recipe.yaml", "tagger: {", "tagger: {paths: 3, ", [f"{TAGGER}1"]),
        ("conf/recipe.yaml", "tagger: {", "tagger: {dropout: 0.4, ", [f"{NETWORK}1", f"{TAGGER}1"]),
        (
            "conf/recipe.yaml",
            "systems:",
            "seeds: [1, 2]\nsystems:",
            [f"{NETWORK}2", "exp/slu/rule/seed2", f"{TAGGER}2"],
        ),
    ],
    ids=["label", "lexicon", "comment", "decoding", "network", "seed"],
)
def test_an_edit_redoes_exactly_the_trainings_that_depend_on_it(
    restored, file, old, new, trainings
):
    path = restored.folder / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    assert set(redone(restored.run("--stop-stage", 10))) - {"data"} == set(trainings)


def test_there_are_no_more_jobs_than_tasks(restored):
    shutil.rmtree(restored.exp / "log")
    shutil.rmtree(restored.exp / "slu/rule/seed1/decode_transcript/dev")
    shutil.rmtree(restored.exp / "slu/rule/seed1/decode_transcript/split_dev")
    restored.run("--nj", 500, "--stop-stage", 11)
    assert sorted(log.name for log in restored.exp.glob("log/*.log")) == [
        "decode.1.log",
        "decode.2.log",
    ]


def test_a_stage_without_its_inputs_names_the_one_that_makes_them(restored):
    shutil.rmtree(restored.exp / "networks")
    shutil.rmtree(restored.exp / "slu/rule")
    error = restored.run("--stage", "11", check=False).stderr
    assert "needs exp/slu/rule/seed1, which is missing. An earlier stage" in error
    shutil.rmtree(restored.folder / "data")
    assert "Stage 1 makes it" in restored.run("--stage", "10", check=False).stderr


def test_a_second_run_is_refused(done):
    with (done.exp / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another run is using" in done.run(check=False).stderr


def test_everything_missing_is_reported_before_the_first_stage(fresh, tmp_path, write):
    recipe = fresh(tmp_path / "recipe")
    (recipe.folder / "cmd.sh").write_text(
        "export train_cmd=nosuch.pl cuda_cmd=true decode_cmd=true"
    )
    config = write("c.yaml", "defaults: {tagger: {embeddings: nosuch.vec}}")
    error = recipe.run("--corpus", tmp_path / "nosuch.csv", "--config", config, check=False).stderr
    assert all(f"nosuch.{suffix}" in error for suffix in ("pl", "vec", "csv"))
    assert "Stage 1" not in error


def test_help_needs_no_environment(root):
    shown = subprocess.run([root / "egs/catslu/run.sh", "--help"], capture_output=True, text=True)
    assert "--stop-stage N" in shown.stdout
    assert "Packing" in shown.stdout
