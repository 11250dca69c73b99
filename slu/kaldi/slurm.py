"""The same jobs as a Slurm array, with flags from a file in Kaldi's `slurm.conf` format."""

import re
import shlex
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from slu.errors import InputError, suggest
from slu.files import read_lines
from slu.kaldi.jobs import PROGRESS_SECONDS, Jobs, check, last_lines, show_progress

# NFS keeps a file's attributes for up to 60 s, so the end of a log may show that much later.
_SETTLE_SECONDS = 75
# The wait for the log of a task that Slurm says has failed.
_FAILED_SECONDS = 2
_FAILED_STATES = re.compile(
    "BOOT_FAIL|CANCELLED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT"
)


def sbatch_command(config: Path, options: dict[str, str]) -> list[str]:
    """Return the configuration's `command`, with the flags that it gives each option."""
    command: list[str] = []
    rules: dict[tuple[str, str], list[str]] = {}
    chosen: dict[str, str] = {}
    for number, line in read_lines(config):
        match shlex.split(line, comments=True):
            case []:
                pass
            case ["command", *words]:
                command = words
            case ["option", setting, *flags] if "=" in setting:
                name, _, value = setting.partition("=")
                rules[name, value] = flags
            case ["default", setting] if "=" in setting:
                name, _, value = setting.partition("=")
                chosen[name] = value
            case _:
                raise InputError(f"{config}:{number}: expected a command, option or default line.")
    if not command:
        raise InputError(f"{config}: add a line such as 'command sbatch --export=ALL'.")
    for name, value in (chosen | options).items():
        found = rules.get((name, value), rules.get((name, "*")))
        if found is None:
            known = suggest(name, (name for name, _ in rules))
            raise InputError(f"{config} has no line 'option {name}={value}' or '{name}=*'. {known}")
        command += [flag.replace("$0", value) for flag in found]
    return command


def _script(jobs: Jobs) -> str:
    """Return the batch script. Each task calls the local runner, which writes its log."""
    runner = [
        sys.executable,
        "-m",
        "slu",
        "job",
        "--num-threads",
        str(jobs.number("num_threads", 1)),
    ]
    index = f'"{jobs.variable}=$SLURM_ARRAY_TASK_ID"' if jobs.variable else ""
    return (
        "#!/usr/bin/env bash\n[ ! -f ./path.sh ] || . ./path.sh\n"
        f"exec {shlex.join(runner)} {index} {shlex.join([jobs.log_pattern, *jobs.words])}\n"
    )


class _Array(NamedTuple):
    """A submitted array. `cluster` is empty unless sbatch was given --clusters."""

    id: str
    cluster: str

    @classmethod
    def parse(cls, printed: str) -> "_Array":
        """Read what `sbatch --parsable` prints, to which a site's wrapper may add lines."""
        if not (found := re.findall(r"^(\d+)(?:;(\S+))?\s*$", printed, re.MULTILINE)):
            raise InputError(f"sbatch printed no job id, but: {printed.strip()}")
        return cls(*found[-1])

    def _run(self, program: str, *words: str) -> subprocess.CompletedProcess[str]:
        clusters = [f"--clusters={self.cluster}"] if self.cluster else []
        return subprocess.run([program, *clusters, *words], capture_output=True, text=True)

    def is_queued(self) -> bool:
        listed = self._run("squeue", "-h", "-o", "%T", "-j", self.id)
        if listed.returncode:
            # A controller that does not answer has not lost the job.
            return "Invalid job" not in listed.stderr
        return bool(re.sub("CLUSTER: .*", "", listed.stdout).strip())

    def failures(self, indices: range) -> dict[int, str]:
        """Return the state of each task that has failed, which Slurm keeps for some minutes."""
        listed = self._run("squeue", "-h", "-t", "all", "-o", "%K %T", "-j", self.id)
        states = dict(re.findall(r"^(\S+) (\S+)$", listed.stdout, re.MULTILINE))
        # The tasks that never started share one line.
        shared = next(
            (
                state
                for task, state in states.items()
                if not task.isdecimal() and task != "CLUSTER:"
            ),
            "",
        )
        found = {index: states.get(str(index), shared) for index in indices}
        return {index: state for index, state in found.items() if _FAILED_STATES.match(state)}

    def cancel(self) -> None:
        self._run("scancel", self.id)


def _exit_code(log: Path) -> int | None:
    ended = re.match(r"# Ended \(code (\d+)\)", "".join(last_lines(log, 1)))
    return int(ended[1]) if ended else None


def _output_path(jobs: Jobs, index: int | None = None) -> Path:
    """Return the file in `q/` for Slurm's own output of a task, or with no index sbatch's pattern.

    It is named as the task's log is, so that no other array's task shares it.
    """
    queue = jobs.log_path(jobs.indices[0]).parent.absolute() / "q"
    name = Path(jobs.log_pattern).name
    is_numbered = jobs.variable and jobs.variable in name
    first, *rest = name.split(jobs.variable) if is_numbered else [f"{name}.", ""]
    parts = [f"{queue}/{first}", *rest]
    if index is None:
        return Path("%a".join(part.replace("%", "%%") for part in parts))
    return Path(str(index).join(parts))


def _submit(jobs: Jobs, config: Path) -> _Array:
    options = dict(jobs.options)
    limit = f"%{options.pop('max_jobs_run')}" if "max_jobs_run" in options else ""
    _output_path(jobs, 1).parent.mkdir(parents=True, exist_ok=True)
    for index in jobs.indices:
        jobs.log_path(index).unlink(missing_ok=True)
        _output_path(jobs, index).unlink(missing_ok=True)
    command = [
        *sbatch_command(config, options),
        "--parsable",
        # A pre-empted task fails its stage, and does not wait unseen for the queue.
        "--no-requeue",
        f"--job-name={Path(jobs.log_pattern).name.split('.')[0]}",
        f"--array={jobs.indices[0]}-{jobs.indices[-1]}{limit}",
        f"--output={_output_path(jobs)}",
    ]
    submitted = subprocess.run(command, input=_script(jobs), capture_output=True, text=True)
    if submitted.returncode:
        raise InputError(f"sbatch refused the jobs. Check {config}.\n{submitted.stderr.strip()}")
    return _Array.parse(submitted.stdout)


def _reasons(jobs: Jobs, index: int) -> list[str]:
    """Return the lines in which Slurm says that it cancelled, timed out or killed a task."""
    lines = last_lines(_output_path(jobs, index), 20)
    return [line for line in lines if re.search(r"\*\*\*|oom.kill", line)]


def _unfinished(jobs: Jobs) -> list[int]:
    return [index for index in jobs.indices if _exit_code(jobs.log_path(index)) is None]


def _wait(jobs: Jobs, array: _Array) -> dict[int, str]:
    """Wait for the tasks, and then for their logs. Return the states of those that Slurm failed."""
    pause, shown = 0.5, time.monotonic()
    while array.is_queued():
        time.sleep(pause)
        pause = min(10, pause * 1.1)
        if time.monotonic() - shown > PROGRESS_SECONDS:
            show_progress(jobs, _unfinished(jobs))
            shown = time.monotonic()
    failures = array.failures(jobs.indices) if _unfinished(jobs) else {}
    for second in range(_SETTLE_SECONDS):
        awaited = _unfinished(jobs)
        if second >= _FAILED_SECONDS:
            awaited = [
                each for each in awaited if each not in failures and not _reasons(jobs, each)
            ]
        if not awaited:
            break
        time.sleep(1)
    return failures


def run_on_slurm(jobs: Jobs, config: Path) -> None:
    array = _submit(jobs, config)
    try:
        states = _wait(jobs, array)
    except BaseException:
        array.cancel()
        raise
    failed = [index for index in jobs.indices if _exit_code(jobs.log_path(index)) != 0]
    for index in failed:
        verdict = f"Slurm task {array.id}_{index} failed"
        verdict += f" ({states[index]})" if index in states else ""
        jobs.log_path(index).parent.mkdir(parents=True, exist_ok=True)
        with jobs.log_path(index).open("a", encoding="utf-8") as stream:
            stream.writelines(f"# {line}\n" for line in [*_reasons(jobs, index), verdict])
    check(jobs, failed)
