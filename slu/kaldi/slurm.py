"""The same jobs as a Slurm array, with flags from a file in Kaldi's `slurm.conf` format."""

import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

from slu.errors import InputError, suggest
from slu.files import read_lines
from slu.kaldi.jobs import PROGRESS_SECONDS, Jobs, check, last_lines, show_progress

# How long a shared file system may take to show the end of a log.
_SETTLE_SECONDS = 10


def sbatch_command(config: Path, options: dict[str, str]) -> list[str]:
    """The `command` line, and the flags of the `option` line that fits each option."""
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
    """Each task runs its one job through the local runner, which writes the log."""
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


def _is_queued(job: str) -> bool:
    listed = subprocess.run(["squeue", "-h", "-o", "%T", "-j", job], capture_output=True, text=True)
    # A controller that does not answer has not lost the job.
    return (
        bool(listed.stdout.strip())
        if listed.returncode == 0
        else "Invalid job" not in listed.stderr
    )


def _exit_code(log: Path) -> int | None:
    ended = re.match(r"# Ended \(code (\d+)\)", "".join(last_lines(log, 1)))
    return int(ended[1]) if ended else None


def run_on_slurm(jobs: Jobs, config: Path) -> None:
    options = dict(jobs.options)
    limit = f"%{options.pop('max_jobs_run')}" if "max_jobs_run" in options else ""
    queue = jobs.log_path(jobs.indices[0]).parent.absolute() / "q"
    queue.mkdir(parents=True, exist_ok=True)
    for index in jobs.indices:
        jobs.log_path(index).unlink(missing_ok=True)
    name = Path(jobs.log_pattern).name.split(".")[0]
    command = [
        *sbatch_command(config, options),
        "--parsable",
        # A pre-empted task fails its stage, and does not wait unseen for the queue.
        "--no-requeue",
        f"--job-name={name}",
        f"--array={jobs.indices[0]}-{jobs.indices[-1]}{limit}",
        f"--output={str(queue / name).replace('%', '%%')}.%a.log",
    ]
    submitted = subprocess.run(command, input=_script(jobs), capture_output=True, text=True)
    if submitted.returncode:
        raise InputError(f"sbatch refused the jobs. Check {config}.\n{submitted.stderr.strip()}")
    job = submitted.stdout.strip().split(";")[0]
    try:
        _wait(jobs, job)
    except BaseException:
        subprocess.run(["scancel", job], check=False)
        raise
    for index in jobs.indices:
        if _exit_code(jobs.log_path(index)) != 0:
            # Slurm's own output says whether the task was cancelled, timed out or pre-empted.
            said = [line for line in last_lines(queue / f"{name}.{index}.log", 20) if "***" in line]
            jobs.log_path(index).parent.mkdir(parents=True, exist_ok=True)
            with jobs.log_path(index).open("a", encoding="utf-8") as stream:
                stream.writelines(
                    f"# {line}\n" for line in [*said, f"Slurm task {job}_{index} failed"]
                )
    check(jobs, [index for index in jobs.indices if _exit_code(jobs.log_path(index)) != 0])


def _wait(jobs: Jobs, job: str) -> None:
    def unfinished() -> list[int]:
        return [index for index in jobs.indices if _exit_code(jobs.log_path(index)) is None]

    pause, shown = 0.5, time.monotonic()
    while _is_queued(job):
        time.sleep(pause)
        pause = min(10, pause * 1.1)
        if time.monotonic() - shown > PROGRESS_SECONDS:
            show_progress(jobs, unfinished())
            shown = time.monotonic()
    for _ in range(_SETTLE_SECONDS):
        if not unfinished():
            break
        time.sleep(1)
