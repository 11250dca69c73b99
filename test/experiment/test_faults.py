"""The results must not depend on where the jobs ran, or on how often the run was broken."""

import contextlib
import os
import resource
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

OPTIONS = ("--systems", "rule linker")


@pytest.fixture(scope="module")
def expected(fresh, tmp_path_factory):
    recipe = fresh(tmp_path_factory.mktemp("whole") / "recipe")
    recipe.run(*OPTIONS, "--nj", "1")
    return recipe.results()


def wait_for(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_killed_in_every_step_and_out_of_space(expected, fresh, environment, tmp_path):
    recipe = fresh(tmp_path / "recipe")

    def kill_at(pattern):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(
            recipe.words(*OPTIONS), env=environment, start_new_session=True, **quiet
        ) as run:
            wait_for(lambda: any(recipe.folder.glob(pattern)) or run.poll() is not None)
            assert run.poll() is None, pattern
            os.killpg(run.pid, signal.SIGKILL)
        time.sleep(0.5)

    kill_at(".data.partial/train/text")
    kill_at("exp/embeddings/.*.partial/task.log")
    # A limit on file size fails a write as a full disk does, and needs no root.
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))  # noqa: E731
    assert "File too large" in recipe.run(*OPTIONS, check=False, preexec_fn=limit).stderr
    kill_at("exp/networks/*/.*.partial/checkpoint.pt")
    kill_at("exp/slu/linker/.*.partial/confusions.json")
    kill_at("exp/slu/linker/*/decode_*/.*.partial")
    kill_at("exp/.scores.partial")
    recipe.run(*OPTIONS)
    assert recipe.results() == expected
    assert any(
        "resuming after" in log.read_text() for log in recipe.exp.glob("networks/*/*/task.log")
    )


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


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def slurm(program):
    """A one-node cluster on the loopback address. Gives the variables that reach it."""
    if os.geteuid():
        pytest.skip("starting Slurm needs root")
    munged, controller, node = map(program, ("munged", "slurmctld", "slurmd"))
    folder, host = Path(tempfile.mkdtemp(prefix="slurm")), socket.gethostname().split(".")[0]
    (folder / "key").write_bytes(os.urandom(128))
    (folder / "key").chmod(0o600)
    (folder / "slurm.conf").write_text(f"""
        ClusterName=test
        SlurmctldHost={host}(127.0.0.1)
        SlurmctldPort={free_port()}
        SlurmdPort={free_port()}
        SlurmUser=root
        AuthInfo=socket={folder}/munge
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
        ProctrackType=proctrack/linuxproc
        TaskPlugin=task/none
        MpiDefault=none
        SelectType=select/cons_tres
        SelectTypeParameters=CR_CPU
        SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
        SlurmdParameters=config_overrides
        StateSaveLocation={folder}/state
        SlurmdSpoolDir={folder}/spool
        SlurmctldPidFile={folder}/controller.pid
        SlurmdPidFile={folder}/node.pid
        NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=20000
        PartitionName=all Nodes={host} Default=YES State=UP
    """)
    variables = {"SLURM_CONF": str(folder / "slurm.conf")}
    places = (f"--{name}-file={folder}/{name}" for name in ("key", "pid", "seed"))
    commands = [
        [munged, "-F", "-f", f"--socket={folder}/munge", *places],
        [controller, "-D"],
        [node, "-D"],
    ]

    def is_idle():
        shown = subprocess.run(
            ["sinfo", "-h", "-o", "%t"], env=os.environ | variables, capture_output=True
        )
        return shown.stdout.strip() == b"idle"

    with contextlib.ExitStack() as stack:
        stack.callback(shutil.rmtree, folder)
        for command in commands:
            daemon = stack.enter_context(subprocess.Popen(command, env=os.environ | variables))
            stack.callback(daemon.terminate)
            wait_for((folder / "munge").exists, 20)
        wait_for(is_idle, 60)
        yield variables


def test_one_line_moves_the_run_to_slurm(expected, fresh, slurm, root, tmp_path):
    recipe = fresh(tmp_path / "my recipe")
    local = (root / "cmd.sh").read_text()
    line = f'job="slu job --config {root}/conf/slurm.conf"'
    (recipe.folder / "cmd.sh").write_text(local.replace('\njob="slu job"', f"\n{line}"))
    recipe.run(*OPTIONS, "--nj", "2", env=slurm)
    assert (recipe.exp / "log/q/networks.2.log").exists()
    assert recipe.results() == expected


@pytest.fixture
def submit(slurm, environment, root, tmp_path):
    def submit(*command):
        words = [
            "slu",
            "job",
            "--config",
            root / "conf/slurm.conf",
            "JOB=1:2",
            "a.JOB.log",
            *command,
        ]
        return subprocess.Popen(
            words, cwd=tmp_path, env=environment | slurm, stderr=subprocess.PIPE, text=True
        )

    return submit


def test_a_failed_or_cancelled_slurm_task_fails_with_its_log_named(submit, shell, slurm, tmp_path):
    assert "1 of 2 jobs failed. See a.2.log" in submit("test", "JOB", "=", "1").communicate()[1]
    (tmp_path / "a.2.log").unlink()
    job = submit("sleep", "300")
    wait_for((tmp_path / "a.2.log").exists)
    shell("scancel", "--name", "a", env=slurm)
    error = job.communicate(timeout=120)[1]
    assert "2 of 2 jobs failed. See a.1.log" in error
    assert "CANCELLED" in error


def test_stopping_leaves_no_slurm_job_behind(submit, shell, slurm, tmp_path):
    job = submit("sleep", "300")
    wait_for((tmp_path / "a.2.log").exists)
    job.terminate()
    job.communicate()
    wait_for(lambda: not shell("squeue", "-h", env=slurm).stdout, 60)
