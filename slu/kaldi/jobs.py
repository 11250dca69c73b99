"""Kaldi's job contract: `[options] [JOB=1:N] LOG COMMAND...`, run on this machine."""

import logging
import os
import re
import shlex
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue

from slu.errors import InputError

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 30
_OPERATORS = frozenset(["|", ">", ">>", "<", "2>", "2>>", "2>&1", "&&", "||", ";"])
# Otherwise glibc hands a training's buffers back at every step, which costs a sixth of its time.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(1 << 25), "MALLOC_TRIM_THRESHOLD_": str(1 << 29)}
_THREAD_VARIABLES = ("OMP", "MKL", "OPENBLAS", "NUMBA", "RAYON")


def _whole_number(option: str, value: str) -> int:
    if not value.isdecimal():
        raise InputError(f"--{option.replace('_', '-')} takes a whole number, not '{value}'.")
    return int(value)


def _lower_limit(*values: str) -> str:
    """Return the smallest of several --max-jobs-run, as run.pl does. 0 sets no limit."""
    limits = (_whole_number("max_jobs_run", value) for value in values)
    return str(min(filter(None, limits), default=0))


@dataclass(frozen=True)
class Jobs:
    """An array of jobs. In the log's name and the command, `variable` stands for the index."""

    options: dict[str, str]
    variable: str | None
    indices: range
    log_pattern: str
    words: Sequence[str]

    @classmethod
    def parse(cls, arguments: Sequence[str]) -> "Jobs":
        rest, options = list(arguments), dict[str, str]()
        variable, indices = None, range(1, 2)
        while rest:
            if rest[0].startswith("--"):
                name, equals, value = rest.pop(0)[2:].partition("=")
                if not equals and not rest:
                    raise InputError(f"--{name} needs a value.")
                name, value = name.replace("-", "_"), value if equals else rest.pop(0)
                if name == "max_jobs_run":
                    value = _lower_limit(options.get(name, "0"), value)
                options[name] = value
            elif not variable and (array := re.fullmatch(r"(\w+)=(\d+)(?::(\d+))?", rest[0])):
                variable, indices = array[1], range(int(array[2]), int(array[3] or array[2]) + 1)
                if not indices or indices[0] < 1:
                    raise InputError(f"{rest[0]} is no range of jobs. They count from 1: JOB=1:4.")
                rest.pop(0)
            else:
                break
        if len(rest) < 2:
            raise InputError("give a log file and a command: slu job [JOB=1:N] LOG COMMAND...")
        if variable and len(indices) > 1 and variable not in rest[0]:
            raise InputError(f"the jobs would share the log {rest[0]}. Put {variable} in its name.")
        return cls(options, variable, indices, rest[0], rest[1:])

    def number(self, option: str, default: int) -> int:
        return _whole_number(option, self.options.get(option, str(default)))

    def _fill(self, text: str, index: int) -> str:
        return text.replace(self.variable, str(index)) if self.variable else text

    def log_path(self, index: int) -> Path:
        return Path(self._fill(self.log_pattern, index))

    def require_own_logs(self) -> None:
        """Raise if a log would replace a file that the command names, and that is no old log."""
        for index in self.indices:
            path, words = self.log_path(index), (self._fill(word, index) for word in self.words)
            if path.is_file() and os.path.realpath(path) in map(os.path.realpath, words):
                with path.open("rb") as stream:
                    if stream.read(2) not in (b"# ", b""):
                        raise InputError(
                            f"{path} is an input, and would be overwritten by the log."
                        )

    def command(self, index: int) -> str:
        """Return a job's shell line. Every word is quoted, except an operator that stands alone."""
        words = (self._fill(word, index) for word in self.words)
        return " ".join(word if word in _OPERATORS else shlex.quote(word) for word in words)


def last_lines(path: Path, count: int) -> list[str]:
    if not path.exists():
        return []
    with path.open("rb") as stream:
        stream.seek(max(0, path.stat().st_size - 4096))
        return stream.read().decode(errors="replace").splitlines()[-count:]


def show_progress(jobs: Jobs, indices: Sequence[int]) -> None:
    for index in indices[:4]:
        for line in last_lines(jobs.log_path(index), 1):
            log.info("  %s: %s", jobs.log_path(index).name, line[:160])


def check(jobs: Jobs, failed: Sequence[int]) -> None:
    if failed:
        path = jobs.log_path(failed[0])
        tail = "".join(f"\n  | {line}" for line in last_lines(path, 7))
        raise InputError(f"{len(failed)} of {len(jobs.indices)} jobs failed. See {path}{tail}")


def _run_one(jobs: Jobs, index: int, threads: int, devices: str | None) -> int:
    environment = _KEEP_MEMORY | os.environ
    environment |= {f"{name}_NUM_THREADS": str(threads) for name in _THREAD_VARIABLES}
    if devices is not None:
        environment["CUDA_VISIBLE_DEVICES"] = devices
    path, command, start = jobs.log_path(index), jobs.command(index), time.monotonic()
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", buffering=1, encoding="utf-8", errors="surrogateescape") as stream:
        stream.write(f"# {command}\n# Started at {time.ctime()}\n#\n")
        code = subprocess.call(
            ["bash", "-o", "pipefail", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=stream,
            env=environment,
        )
        code = 128 - code if code < 0 else code
        seconds = round(time.monotonic() - start)
        stream.write(f"# Accounting: time={seconds} threads={threads}\n")
        stream.write(f"# Ended (code {code}) at {time.ctime()}, elapsed time {seconds} seconds\n")
    return code


def _visible_gpus() -> list[str]:
    if "CUDA_VISIBLE_DEVICES" in os.environ:
        return list(filter(None, os.environ["CUDA_VISIBLE_DEVICES"].split(",")))
    return [str(number) for number, _ in enumerate(Path("/dev").glob("nvidia[0-9]*"))]


def _places(jobs: Jobs, threads: int) -> list[str | None]:
    """Return one entry for each job that may run at a time: the GPUs that it gets."""
    count = max(1, len(os.sched_getaffinity(0)) // threads)
    count = min(count, jobs.number("max_jobs_run", 0) or count)
    if not (wanted := jobs.number("gpu", 0)):
        return [None] * count
    gpus = _visible_gpus()
    if len(gpus) < wanted:
        raise InputError(f"--gpu {wanted}, but this machine shows {len(gpus)}. Use --ngpu 0.")
    groups = range(min(count, len(gpus) // wanted))
    return [",".join(gpus[group * wanted : (group + 1) * wanted]) for group in groups]


def run_locally(jobs: Jobs) -> None:
    """Run as many jobs at a time as the cores and GPUs hold."""
    threads = max(1, jobs.number("num_threads", 1))
    places: SimpleQueue[str | None] = SimpleQueue()
    for place in _places(jobs, threads):
        places.put(place)

    def run(index: int) -> int:
        place = places.get()
        try:
            return _run_one(jobs, index, threads, place)
        finally:
            places.put(place)

    with ThreadPoolExecutor(places.qsize()) as pool:
        futures = {index: pool.submit(run, index) for index in jobs.indices}
        try:
            while wait(futures.values(), PROGRESS_SECONDS).not_done:
                show_progress(jobs, [index for index, job in futures.items() if job.running()])
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            _stop_children()
            raise
    check(jobs, [index for index, future in futures.items() if future.result()])


def _stop_children() -> None:
    from contextlib import suppress

    import psutil

    children = psutil.Process().children(recursive=True)
    for child in children:
        with suppress(psutil.NoSuchProcess):
            child.kill()
