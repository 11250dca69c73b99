import subprocess

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def submit(slurm, environment, root, tmp_path, wait_for):
    """Start two tasks. With `wait`, return when both are running."""

    def submit(*command, wait=True):
        config = root / "conf/slurm.conf"
        words = ["slu", "job", "--config", config, "--mem", "1G", "JOB=1:2", "a.JOB.log", *command]
        job = subprocess.Popen(
            words, cwd=tmp_path, env=environment | slurm, stderr=subprocess.PIPE, text=True
        )
        wait_for(lambda: not wait or len(list(tmp_path.glob("a.?.log"))) == 2)
        return job

    return submit


def test_a_failed_task_has_its_log_named(submit):
    job = submit("test", "JOB", "=", "1", wait=False)
    assert "1 of 2 jobs failed. See a.2.log" in job.communicate()[1]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("scancel --name a", "CANCELLED"),
        ("squeue -h -o %A | xargs -I ID scontrol update JobId=ID EndTime=now+2", "TIME LIMIT"),
        ("sbatch --partition urgent --nodes 2 --mem 1G --wrap true", "PREEMPTION"),
    ],
)
def test_a_task_that_slurm_ends_fails_and_says_why(submit, shell, slurm, tmp_path, command, reason):
    job = submit("sleep", "300")
    shell("bash", "-c", command, env=slurm, cwd=tmp_path)
    error = job.communicate(timeout=200)[1]
    assert job.returncode == 1
    assert "2 of 2 jobs failed. See a.1.log" in error
    assert reason in error


def test_a_task_that_is_cancelled_in_the_queue_fails_at_once(submit, shell, slurm, wait_for):
    shell("scontrol", "update", "PartitionName=all", "State=DOWN", env=slurm)
    try:
        job = submit("true", wait=False)
        wait_for(lambda: shell("squeue", "-h", "--name", "a", env=slurm).stdout, 60)
        shell("scancel", "--name", "a", env=slurm)
        error = job.communicate(timeout=40)[1]
    finally:
        shell("scontrol", "update", "PartitionName=all", "State=UP", env=slurm)
    assert "2 of 2 jobs failed" in error
    assert "(CANCELLED)" in error


def test_stopping_leaves_no_job_behind(submit, shell, slurm, wait_for):
    job = submit("sleep", "300")
    job.terminate()
    job.communicate()
    wait_for(lambda: not shell("squeue", "-h", env=slurm).stdout, 60)
