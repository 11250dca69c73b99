"""One ESPnet training on several nodes. Run as a program, this module is one node of it."""

import os
import subprocess
import sys
from pathlib import Path

import torch.multiprocessing

from slu.asr.tasks import AsrTask
from slu.errors import InputError


def _node(rank: int, words: list[str]) -> None:
    AsrTask.main(cmd=[*words, "--dist_rank", str(rank)])


def train_on_nodes(config: Path, nodes: int, ngpu: int) -> None:
    """Train on every node of the Slurm job, or without Slurm in as many CPU processes."""
    rendezvous = config.absolute().with_name(".rendezvous")
    rendezvous.unlink(missing_ok=True)
    words = ["--config", str(config), "--dist_world_size", str(nodes)]
    words += ["--dist_init_method", f"file://{rendezvous}"]
    words += ["--dist_backend", "nccl" if ngpu else "gloo"]
    if os.environ.get("SLURM_JOB_NUM_NODES") == str(nodes):
        # Since Slurm 22.05, srun does not inherit the job's CPUs for each task.
        cpus = os.environ.get("SLURM_CPUS_PER_TASK", "1")
        srun = ["srun", "--ntasks-per-node=1", f"--cpus-per-task={cpus}", "--kill-on-bad-exit"]
        if code := subprocess.call([*srun, sys.executable, "-m", __name__, *words]):
            raise InputError(f"a node's training ended with code {code}.")
    elif ngpu:
        raise InputError(f"GPUs on {nodes} nodes need a Slurm job of that size. Edit cmd.sh.")
    else:
        torch.multiprocessing.start_processes(_node, (words,), nodes)  # type: ignore[attr-defined]


if __name__ == "__main__":
    _node(int(os.environ["SLURM_PROCID"]), sys.argv[1:])
