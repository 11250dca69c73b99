"""What a one-node Slurm cannot show: a second cluster, and a file system that lags."""

import subprocess
from pathlib import Path

import pytest

from slu.errors import InputError
from slu.kaldi import slurm
from slu.kaldi.jobs import Jobs


class Cluster:
    """Stands in for Slurm's commands and for the clock. `events` happen after so many seconds."""

    def __init__(self):
        self.seconds, self.events, self.state, self.outputs = 0, {}, "COMPLETED", []

    def sleep(self, seconds):
        self.seconds += seconds
        assert self.seconds < 1000
        self.events.pop(self.seconds, lambda: None)()

    def run(self, words, **_):
        if words[0] == "sbatch":
            self.outputs.append(Path(words[-1].removeprefix("--output=").replace("%a", "1")))
            printed = "Your account has 12 hours left\n42;far\n"
        else:
            assert "--clusters=far" in words
            assert words[-1] == "42"
            printed = "CLUSTER: far\n" + f"1 {self.state}\n" * ("all" in words)
        return subprocess.CompletedProcess(words, 0, printed, "")


@pytest.fixture
def cluster(monkeypatch, root, tmp_path):
    cluster = Cluster()
    monkeypatch.setattr(slurm.subprocess, "run", cluster.run)
    monkeypatch.setattr(slurm.time, "sleep", cluster.sleep)
    monkeypatch.delenv("USER", raising=False)
    cluster.submit = lambda name: slurm.run_on_slurm(
        Jobs.parse(["JOB=1:1", str(tmp_path / name), "true"]), root / "conf/slurm.conf"
    )
    return cluster


def test_a_log_may_show_a_minute_late(cluster, write):
    cluster.events[62] = lambda: write("a.1.log", "# Ended (code 0)\n")
    cluster.submit("a.JOB.log")
    assert cluster.seconds == 62


@pytest.mark.parametrize(
    ("state", "output", "reason"),
    [("NODE_FAIL", "", "NODE_FAIL"), ("", "*** JOB 42 CANCELLED DUE TO TIME LIMIT ***", "TIME")],
)
def test_a_failure_that_slurm_explains_is_not_waited_for(cluster, state, output, reason):
    cluster.state = state
    cluster.events[1] = lambda: cluster.outputs[0].write_text(output)
    with pytest.raises(InputError, match=reason):
        cluster.submit("a.JOB.log")
    assert cluster.seconds < 5


def test_arrays_of_one_log_directory_keep_their_outputs_apart(cluster):
    cluster.state = "FAILED"
    for name in ("decode.a.JOB.log", "decode.b.JOB.log", "decode.log"):
        with pytest.raises(InputError, match="1 of 1 jobs failed"):
            cluster.submit(name)
    names = [path.name for path in cluster.outputs]
    assert names == ["decode.a.1.log", "decode.b.1.log", "decode.log.1"]
