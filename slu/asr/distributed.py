"""One training in several processes. Run as a program, this module is one node of it."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import torch
import torch.multiprocessing

from slu.errors import InputError

# Trains as the node of this rank. It must be picklable.
type Node = Callable[[int], None]


def rendezvous(directory: Path) -> str:
    """Return an address in a directory that all nodes share."""
    path = directory.absolute() / ".rendezvous"
    directory.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    return f"file://{path}"


def train_on_nodes(node: Node, nodes: int, ngpu: int) -> None:
    """Train on every node of the Slurm job, or without Slurm in as many CPU processes."""
    if nodes == 1:
        node(0)
    elif os.environ.get("SLURM_JOB_NUM_NODES") == str(nodes):
        # Since Slurm 22.05, srun does not inherit the job's CPUs for each task.
        cpus = os.environ.get("SLURM_CPUS_PER_TASK", "1")
        srun = ["srun", "--ntasks-per-node=1", f"--cpus-per-task={cpus}", "--kill-on-bad-exit"]
        # srun gives its standard input to every task.
        done = subprocess.run([*srun, sys.executable, "-m", __name__], input=pickle.dumps(node))
        if done.returncode:
            raise InputError(f"a node's training ended with code {done.returncode}.")
    elif ngpu:
        raise InputError(f"GPUs on {nodes} nodes need a Slurm job of that size. Edit cmd.sh.")
    else:
        torch.multiprocessing.start_processes(node, nprocs=nodes)  # type: ignore[attr-defined]


def _process(
    number: int, train: Callable[[str], None], address: str, first: int, size: int, ngpu: int
) -> None:
    if ngpu:
        torch.cuda.set_device(number)
    backend = "nccl" if ngpu else "gloo"
    torch.distributed.init_process_group(backend, address, world_size=size, rank=first + number)
    try:
        train(f"cuda:{number}" if ngpu else "cpu")
    finally:
        torch.distributed.destroy_process_group()


def on_each_device(
    train: Callable[[str], None], address: str, nodes: int, ngpu: int, rank: int
) -> None:
    """Call `train` with each device of the node `rank`, all in one process group."""
    count = max(1, ngpu)
    arguments = train, address, rank * count, nodes * count, ngpu
    if nodes * count == 1:
        train("cuda" if ngpu else "cpu")
    elif count == 1:
        _process(0, *arguments)
    else:
        torch.multiprocessing.start_processes(_process, arguments, count)  # type: ignore[attr-defined]


if __name__ == "__main__":
    pickle.load(sys.stdin.buffer)(int(os.environ["SLURM_PROCID"]))
