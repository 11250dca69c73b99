"""A new user's first steps, as the manual gives them, from a wheel and from a git URL."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def uv(root):
    found = shutil.which("uv") or shutil.which(root / ".venv.uv/bin/uv")
    return found or pytest.skip("uv is not installed")


@pytest.fixture(scope="module")
def clone(root, tmp_path_factory):
    if not (root / ".git").exists():
        pytest.skip("this is not a git checkout")
    folder = tmp_path_factory.mktemp("clone")
    subprocess.run(["git", "clone", "--quiet", root, folder], check=True)
    return folder


def install(uv, root, folder, *source):
    """A clean environment with the text dependencies alone. Gives a way to run scripts in it."""
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, folder / "env"], check=True)
    pinned = ["--constraint", root / "requirements.txt"]
    subprocess.run(
        [uv, "pip", "install", "-q", "--python", folder / "env", *pinned, *source], check=True
    )
    variables = {"PATH": f"{folder}/env/bin:{os.defpath}", "HOME": str(folder)}
    # What reaching Hugging Face may need.
    variables |= {
        k: v for k, v in os.environ.items() if re.search("^HF_|SSL|_CA_|PROXY", k.upper())
    }

    def run(script, place=folder):
        done = subprocess.run(
            ["bash", "-ec", script], cwd=place, env=variables, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_the_manual_from_a_wheel(uv, root, examples, clone, tmp_path):
    subprocess.run(
        [uv, "build", "-q", "--python", sys.executable, "--out-dir", tmp_path, clone], check=True
    )
    run = install(uv, root, tmp_path, *tmp_path.glob("*.whl"))
    assert run("python -c 'import espnet2' || echo absent").strip() == "absent"
    start, sheet = examples("new-domain", "sh")
    answer = json.loads(run(start).splitlines()[-1])
    assert {item["value"] for item in answer["items"]} == {"cheap", "Thai"}
    recipe = tmp_path / "my-domain"
    unlike_its_templates = {
        "who won the match last night": [],
        "my uncle used to teach italian": [],
        "scrap my reservation": [("cancel", None, None)],
        "book a table at a thai place": [("book", None, None), ("inform", "Thai", None)],
        "cancel my booking and then reserve a table for six": [
            ("cancel", None, 0),
            ("book", None, 1),
            ("inform", "six", 1),
        ],
    }
    for text, expected in unlike_its_templates.items():
        items = json.loads(run(f"slu parse exp/model '{text}'", recipe))["items"]
        assert [(each["act"], each["value"], each["group"]) for each in items] == expected
    light = tmp_path / "light"
    parse = install(uv, root, light, "--no-deps", *tmp_path.glob("*.whl"))
    listed = ["--requirement", recipe / "exp/model/requirements.txt"]
    subprocess.run([uv, "pip", "install", "-q", "--python", light / "env", *listed], check=True)
    command = "slu parse exp/model 'a cheap tie place for 6 people'"
    assert parse(command, recipe) == run(command, recipe)
    assert int(parse("du -sm env").split()[0]) < 600
    assert "Usage: score.sh" in run(". ./path.sh; score.sh --help", recipe)
    run(sheet, recipe)
    assert (tmp_path / "mine/data/train/hyps/given/text").exists()
    shutil.rmtree(recipe / "data")
    (commands,), (program,) = (examples("python", each) for each in ("sh", "python"))
    assert "address" in run(commands, recipe)
    (recipe / "example.py").write_text(f"{program}\nprint(answers[1]['items'][0]['act'])")
    assert run("python example.py", recipe).strip() == "cancel"
    calls = [line for line in program.splitlines() if line.startswith("model.parse(")]
    (recipe / "each.py").write_text("\n".join([program, *(f"print({call})" for call in calls)]))
    printed = run("python each.py", recipe).splitlines()
    assert len(printed) == len(calls) > 2
    assert all("'value': '" in line for line in printed)


def test_a_recipe_from_a_git_url(uv, root, clone, tmp_path):
    run = install(uv, root, tmp_path, f"git+{clone.as_uri()}")
    assert "| **rule** |" in run("slu new here && here/run.sh --systems rule")
