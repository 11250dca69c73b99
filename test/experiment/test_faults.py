"""The results must not depend on where the jobs ran, or on how often the run was broken."""

import resource
import shutil

import pytest

import slu

pytestmark = pytest.mark.slow

OPTIONS = ("--systems", "rule linker")


@pytest.fixture(scope="module")
def expected(fresh, tmp_path_factory):
    recipe = fresh(tmp_path_factory.mktemp("whole") / "recipe")
    recipe.run(*OPTIONS, "--nj", "1")
    return recipe.results()


def test_killed_in_every_step_and_out_of_space(expected, fresh, kill_when, tmp_path):
    recipe = fresh(tmp_path / "recipe")

    def kill_at(pattern):
        kill_when(recipe.words(*OPTIONS), recipe.folder, pattern)

    kill_at(".data.partial/train/text")
    kill_at("exp/embeddings/.*.partial/task.log")
    # A limit on file size fails a write as a full disk does, and needs no root.
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))  # noqa: E731
    assert "File too large" in recipe.run(*OPTIONS, check=False, preexec_fn=limit).stderr
    kill_at("exp/networks/*/.*.partial/checkpoint.pt")
    kill_at("exp/slu/linker/.*.partial/confusions.json")
    kill_at("exp/slu/linker/*/decode_*/.*.partial")
    kill_at("exp/.scores.partial")
    kill_at("exp/.model.partial")
    recipe.run(*OPTIONS)
    assert recipe.results() == expected
    assert any(
        "resuming after" in log.read_text() for log in recipe.exp.glob("networks/*/*/task.log")
    )


@pytest.fixture
def disk(tmp_path, shell):
    """A small file system of the test's own."""
    if shell("mount", "-t", "tmpfs", "-o", "size=40m", "slu", tmp_path, check=False).returncode:
        pytest.skip("mounting a file system needs root")
    yield tmp_path
    shell("umount", tmp_path)


def test_a_disk_that_fills_in_every_stage(expected, fresh, disk):
    recipe, ballast = fresh(disk / "recipe"), disk / "ballast"
    for stage in (1, 10, 11, 12, 13):
        for room in (24_000 * 9**n for n in range(4)):
            ballast.write_bytes(bytes(shutil.disk_usage(disk).free - room))
            done = recipe.run(*OPTIONS, "--stop-stage", stage, "--nj", 1, check=False)
            ballast.unlink()
            if not done.returncode:
                break
        assert (done.returncode, room > 24_000) == (0, True), (stage, done.stderr)
    assert recipe.results() == expected
    assert slu.load(recipe.exp / "model").parse("go to oslo")["items"]


def test_only_stage_1_needs_the_network(corpora, fresh, write, tmp_path):
    recipe = fresh(tmp_path / "recipe")
    encoder = "{model: sentence-transformers/all-MiniLM-L6-v2, frozen_layers: 5}"
    config = write("c.yaml", f"catalogue: {{crf: {{encoder: {encoder}, epochs: 1}}}}")
    options = "--systems", "crf", "--config", config
    recipe.run(*options, "--stop-stage", 1)
    recipe.run(*options, env={"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")})
    assert all(row["f1"] > 50 for row in recipe.results())


KALDI_STYLE = r"""#!/usr/bin/env bash
# As run.pl and slurm.pl do: rebuild the command as a shell line, and run it after path.sh.
while [[ $1 == --* ]]; do shift 2; done
last=${1#JOB=1:} log=$2 line=''
for word in "${@:3}"; do [[ $word == *' '* ]] && line+=" \"$word\"" || line+=" $word"; done
mkdir -p "$(dirname "$log")"
for job in $(seq "$last"); do
  bash -c ". ./path.sh; ${line//JOB/$job}" > "${log//JOB/$job}" 2>&1 || exit 1
done
"""


def test_the_users_own_job_script(expected, fresh, tmp_path):
    recipe = fresh(tmp_path / "my recipe")
    (recipe.folder / "run.pl").write_text(KALDI_STYLE)
    (recipe.folder / "run.pl").chmod(0o755)
    (recipe.folder / "cmd.sh").write_text("export {train,cuda,decode}_cmd='./run.pl --mem 2G'")
    recipe.run(*OPTIONS, "--nj", "3")
    assert recipe.results() == expected


def test_one_line_moves_the_run_to_slurm(expected, fresh, slurm, root, tmp_path):
    recipe = fresh(tmp_path / "my recipe")
    local = (root / "cmd.sh").read_text()
    line = f'job="slu job --config {root}/conf/slurm.conf"'
    (recipe.folder / "cmd.sh").write_text(local.replace('\njob="slu job"', f"\n{line}"))
    recipe.run(*OPTIONS, "--nj", "2", env=slurm)
    assert (recipe.exp / "log/q/networks.2.log").exists()
    assert recipe.results() == expected
