"""The manual's examples. test_install.py and asr/test_recipes.py run those of the other pages."""

import json
import re
import shutil
import sys

import pytest

from slu.corpora.domainfile import DomainFile
from slu.experiment.config import load_config
from slu.kaldi.slurm import sbatch_command
from slu.kaldi.tables import read_table
from slu.schema import convert, read_yaml


@pytest.mark.parametrize("page", ["audio", "concepts", "configuration", "graphs", "new-domain"])
def test_the_yaml_examples_load(page, examples, root, write):
    assert examples(page, "yaml")
    for example in examples(page, "yaml"):
        path = write("example.yaml", example)
        if example.startswith("language:"):
            assert convert(read_yaml(path), DomainFile, path).slots
        else:
            assert load_config(root / "conf", [path], {}) != load_config(root / "conf", [], {})


def test_the_slurm_configuration_gives_flags(examples, write):
    (example,) = examples("clusters", "conf")
    assert "--gres=gpu:2" in sbatch_command(write("slurm.conf", example), {"gpu": "2"})


@pytest.mark.slow
def test_the_commands_for_concepts_and_graphs(examples, root, shell, write, tmp_path, program):
    program("dot")
    for name in ("conf", "local", "egs/trains"):
        outputs = shutil.ignore_patterns("data", "dump", "exp", "old")
        shutil.copytree(root / name, tmp_path / name, ignore=outputs)
    for name in ("run.sh", "path.sh", "cmd.sh"):
        shutil.copy(root / name, tmp_path)
    (commands,) = examples("concepts", "sh")
    answer = json.loads(shell("bash", "-ec", commands, cwd=tmp_path).stdout.splitlines()[-1])
    assert [item["slot"] for item in answer["items"]] == ["time", "destination"]

    (tmp_path / "exp").symlink_to("egs/trains/exp")
    write("hyps/a/text", "u1-1 a madrid\nu1-2 de madrid\n")
    write("b.ctm", "u1 1 0 1 a\nu1 1 1 1 madrid\n")
    write("words.txt", "<eps> 0\na 1\nmadre 2\n")
    shell("gzip", write("lat.1", "u1\n0 1 1\n1 2 2\n2\n\n"))
    for name, text in {"a": "de madrid", "b": "a madre", "c": "a madrid ya"}.items():
        write(f"{name}.txt", f"u1 {text}\n")
    (commands,), (script,) = examples("graphs", "sh"), examples("graphs", "python")
    shell("bash", "-ec", commands, cwd=tmp_path)
    assert read_table(tmp_path / "best.txt") == {"u1": "a madrid"}
    assert read_table(tmp_path / "voted.txt")["u1"].startswith("a madr")
    assert "destination" in (tmp_path / "u1.svg").read_text()
    assert shell(sys.executable, "-c", f"{script}print(*graph.best())").stdout == "tie food\n"


@pytest.mark.slow
def test_the_tutorial_gives_the_output_that_it_shows(examples, shell, tmp_path):
    commands, shown = examples("tutorial", "sh"), examples("tutorial", "text")
    script = "echo NEXT\n".join(["exec 2>&1\n" + commands[0], *commands[1:]])
    outputs = shell("bash", "-ec", script, cwd=tmp_path).stdout.split("NEXT\n")
    for output, expected in zip(outputs, shown, strict=True):
        pattern = ".*".join(map(re.escape, expected.split("...\n")))
        assert re.search(pattern, re.sub(r"\d\d:\d\d:\d\d ", "", output), re.DOTALL), output

    (by_hand,) = examples("steps", "sh")
    shell("bash", "-ec", f". ./path.sh\n{by_hand}", cwd=tmp_path / "lights")
    assert (
        "exp/mine_dev | transcript" in (tmp_path / "lights/exp/mine_scores/RESULTS.md").read_text()
    )
