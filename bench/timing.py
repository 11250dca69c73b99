"""Timing a whole process on one thread."""

import multiprocessing
import os
import resource
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}


class Timed(NamedTuple):
    """Seconds, and the peak of resident memory. CPU time does not count other programs' load."""

    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu:.2f} s of CPU, {self.wall:.2f} s in all, {self.megabytes:.0f} MB"


def timed(*command: object, output: Path = Path(os.devnull)) -> Timed:
    start = time.perf_counter()
    with output.open("w") as stream:
        words = [str(word) for word in command]
        process = subprocess.Popen(words, stdout=stream, env=os.environ | ONE_THREAD)
        usage: resource.struct_rusage
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words)
    return Timed(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def in_own_process[T](function: Callable[..., T], *arguments: object) -> T:
    """Call a function in a new process on one thread, whose caches no other side has filled."""
    os.environ.update(ONE_THREAD)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)
