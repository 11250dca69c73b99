import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from slu.errors import InputError
from slu.kaldi.jobs import Jobs
from slu.kaldi.slurm import sbatch_command

JOB = [sys.executable, "-m", "slu", "job"]


def test_logs_follow_kaldis_contract(shell, tmp_path):
    shell(*JOB, "--mem", "1G", "JOB=1:3", tmp_path / "log/a.JOB.log", "echo", "job-JOB")
    lines = (tmp_path / "log/a.3.log").read_text().splitlines()
    assert lines[0] == "# echo job-3"
    assert lines[1].startswith("# Started at")
    assert lines[3] == "job-3"
    assert lines[4].startswith("# Accounting: time=")
    assert lines[5].startswith("# Ended (code 0)")


def test_a_failure_gives_the_count_and_a_log(shell, tmp_path):
    done = shell(*JOB, "JOB=1:3", tmp_path / "a.JOB.log", "test", "JOB", "=", "1", check=False)
    assert done.returncode == 1
    assert f"2 of 3 jobs failed. See {tmp_path}/a.2.log" in done.stderr


def test_words_stay_text_and_lone_operators_work(shell, tmp_path):
    text = "$(touch made) 'a\" `b` ;"
    shell(*JOB, "log", "echo", text, "|", "cat", ">", "out put", cwd=tmp_path)
    assert (tmp_path / "out put").read_text() == text + "\n"
    assert not (tmp_path / "made").exists()
    assert shell(*JOB, "log", "false", "|", "cat", cwd=tmp_path, check=False).returncode == 1


def test_jobs_do_not_oversubscribe_the_cores(shell, tmp_path):
    cores = len(os.sched_getaffinity(0))
    alone = "mkdir busy && sleep 0.2 && rmdir busy && echo $OMP_NUM_THREADS"
    shell(*JOB, "--num-threads", cores, "JOB=1:3", "JOB.log", "bash", "-c", alone, cwd=tmp_path)
    assert f"\n{cores}\n" in (tmp_path / "2.log").read_text()


def test_each_running_job_has_its_own_gpu(shell, tmp_path):
    own = 'mkdir "$CUDA_VISIBLE_DEVICES" && sleep 0.2 && rmdir "$CUDA_VISIBLE_DEVICES"'
    words = [*JOB, "--gpu", "1", "JOB=1:4", "JOB.log", "bash", "-c", own]
    shell(*words, cwd=tmp_path, env={"CUDA_VISIBLE_DEVICES": "3,5"})
    refused = shell(*words, cwd=tmp_path, env={"CUDA_VISIBLE_DEVICES": ""}, check=False)
    assert "--gpu 1, but this machine shows 0" in refused.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_leaves_no_job_behind(tmp_path, stop):
    command = [*JOB, "JOB=1:9", "JOB.log", "sleep", "60", "|", "cat"]
    default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=default) as runner:
        while len(children := psutil.Process(runner.pid).children(recursive=True)) < 3:
            time.sleep(0.05)
        runner.send_signal(stop)
        assert runner.wait(20) == 130
    alive = psutil.wait_procs(children, timeout=2)[1]
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["JOB=1:2", "one.log", "true"], "share the log"),
        (["JOB=0:2", "JOB.log", "true"], "count from 1"),
        (["--gpus", "1", "log", "true"], "Did you mean 'gpu'"),
        (["log"], "give a log file and a command"),
    ],
)
def test_mistakes_are_explained(shell, tmp_path, words, message):
    assert message in shell(*JOB, *words, cwd=tmp_path, check=False).stderr


@pytest.mark.parametrize(("limits", "expected"), [("2 10", 2), ("10 2", 2), ("3 0", 3), ("0", 0)])
def test_the_smallest_limit_on_running_jobs_holds(limits, expected):
    options = [f"--max-jobs-run={limit}" for limit in limits.split()]
    assert Jobs.parse([*options, "log", "true"]).number("max_jobs_run", 99) == expected


def test_slurm_flags_come_from_the_configuration(root):
    config = root / "conf/slurm.conf"
    assert not any("gres" in flag for flag in sbatch_command(config, {}))
    flags = sbatch_command(config, {"gpu": "2", "mem": "4G", "num_threads": "3"})
    assert {"--gres=gpu:2", "--mem=4G", "--cpus-per-task=3"} <= set(flags)
    with pytest.raises(InputError, match="option queue=long"):
        sbatch_command(config, {"queue": "long"})
