"""Running a step's command in a temporary directory, which then becomes its output."""

import fcntl
import logging
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from slu.errors import InputError
from slu.experiment.fingerprints import LOG, STAMP, contents
from slu.experiment.replacing import beside, delete, install, link, move_aside
from slu.experiment.staleness import new_stamp, why_stale
from slu.experiment.stamps import DEVICE, OUT, Stamp, Step, edits, located, portable
from slu.files import READS
from slu.messages import WARNING, Formatter

log = logging.getLogger(__name__)

# A finished training goes on when one of these settings has grown.
_BUDGETS = ("epochs", "patience")

type Dispatch = Callable[[list[str]], int]


def _can_continue(old: Stamp | None, new: Stamp) -> bool:
    if not old:
        return False

    def has_grown(name: str) -> bool:
        before, after = (str(each.settings.get(name)) for each in (old, new))
        return before.isdecimal() and after.isdecimal() and int(after) > int(before)

    return all(name in _BUDGETS and has_grown(name) for name in old.changes(new))


def _start(step: Step, partial: Path, force: str) -> Stamp:
    """Make the temporary directory ready: as a kill left it, as a finished training, or empty."""
    finished, broken = Stamp.read(step.directory), Stamp.read(partial)
    stamp = new_stamp(step, finished, [])
    resumes = step.training and not force
    if not (resumes and _can_continue(broken, stamp)):
        if step.training and broken:
            log.info("%s", move_aside(partial, step.directory, []))
        delete(partial)
        if resumes and _can_continue(finished, stamp) and not edits(step.directory):
            log.info("continuing from %s", step.directory)
            shutil.copytree(step.directory, partial, True, shutil.ignore_patterns(STAMP))
    stamp.write(partial)
    return stamp


def _call(words: list[str], partial: Path) -> tuple[int, list[str]]:
    """Run a program, copying its messages to the log. Return its code and the files slu read."""
    reads = (partial / ".reads").absolute()
    reads.write_text("")
    environment = os.environ | {READS: str(reads)}
    with (
        (partial / LOG).open("ab", buffering=0) as copy,
        subprocess.Popen(words, stderr=subprocess.PIPE, bufsize=0, env=environment) as program,
    ):
        while program.stderr and (chunk := program.stderr.read(1 << 16)):
            sys.stderr.buffer.write(chunk)
            sys.stderr.flush()
            copy.write(chunk)
    names = os.fsdecode(reads.read_bytes()).split("\0")
    reads.unlink()
    return program.returncode, [name for name in dict.fromkeys(names) if Path(name).is_file()]


def _execute(words: list[str], partial: Path, dispatch: Dispatch) -> list[str]:
    """Run the command. Ours run in this process, so that libraries and models load once a job."""
    handler = logging.FileHandler(partial / LOG, encoding="utf-8", errors="surrogateescape")
    handler.setFormatter(Formatter())
    logging.getLogger().addHandler(handler)
    try:
        log.info("# %s", shlex.join(words))
        code, read = (dispatch(words[1:]), []) if words[0] == "slu" else _call(words, partial)
    finally:
        logging.getLogger().removeHandler(handler)
        handler.close()
    if code:
        raise InputError(f"{' '.join(words[:2])} ended with code {code}.")
    return read


def _add_discovered(stamp: Stamp, step: Step, read: list[str], partial: Path) -> None:
    """Count among the inputs the files that the command read, such as a domain's value lists."""
    here = f"{Path.cwd()}/"
    known = {os.path.abspath(located(name)) for name in [*stamp.inputs, *step.settings]}  # noqa: PTH100
    names = (name.removeprefix(here) for name in {*map(os.path.normpath, read)} - known)
    if new := {portable(name) for name in names if not Path(name).is_relative_to(partial)}:
        stamp.discovered = sorted(new)
        now = new_stamp(step, stamp, stamp.discovered).inputs
        stamp.inputs |= {name: now[name] for name in now.keys() - stamp.inputs.keys()}


def make(step: Step, dispatch: Dispatch, device: str, force: str = "") -> None:
    """Make the step's output, unless it is current."""
    step.directory.parent.mkdir(parents=True, exist_ok=True)
    partial = beside(step.directory, "partial")
    with beside(step.directory, "lock").open("w") as lock:
        # A job of a killed run may still be at work here.
        fcntl.flock(lock, fcntl.LOCK_EX)
        moved = []
        if why_stale(step, force):
            stamp, before = _start(step, partial, force), os.times()
            words = [w.replace(OUT, str(partial)).replace(DEVICE, device) for w in step.command]
            _add_discovered(stamp, step, _execute(words, partial, dispatch), partial)
            stamp.cpu_seconds = round(sum(os.times()[:4]) - sum(before[:4]), 2)
            stamp.stage, stamp.run = int(os.environ.get("SLU_STAGE") or 0), force
            # A training that was resumed has written its warnings more than once.
            lines = dict.fromkeys((partial / LOG).read_text(errors="replace").splitlines())
            warnings = [line.removeprefix(WARNING) for line in lines if line.startswith(WARNING)]
            stamp.warnings, stamp.first_warning = len(warnings), "".join(warnings[:1])
            # Outputs that the command copied are now part of this one.
            for copied in partial.glob(f"*/**/{STAMP}"):
                copied.unlink()
            stamp.outputs = contents(partial, {})
            moved = install(step, partial, stamp, bool(force))
        for sentence in [*moved, *link(step)]:
            log.info("  %s", sentence)
