"""From a queue of steps to job arrays. A step waits for the stale steps whose outputs it reads."""

import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from slu.errors import InputError
from slu.experiment.fingerprints import LOG, some
from slu.experiment.replacing import ASIDE, link
from slu.experiment.staleness import MISSING, check, why_stale
from slu.experiment.stamps import Stamp, Step, edits, located, upstream

log = logging.getLogger(__name__)

_MOST_SHOWN = 12


class Placement(msgspec.Struct, frozen=True):
    """Where a step runs. With no `cmd`, it is the machine of run.sh. `name` is that of the logs."""

    name: str = "step"
    cmd: str = ""
    gpus: int = 0
    nodes: int = 1


type Queued = tuple[Step, Placement]


class JobArray(msgspec.Struct):
    """`jobs[n]` are the steps of job `n + 1`. They run in `directory`, with `environment`."""

    placement: Placement
    jobs: list[list[Step]]
    directory: str
    environment: dict[str, str]


def is_dry_run() -> bool:
    return bool(os.environ.get("SLU_DRY_RUN"))


def forced_run() -> str:
    return os.environ.get("SLU_FORCE", "")


def _noted(kind: str, names: Iterable[str] = ()) -> set[str]:
    """Add to a list that lasts for one run of run.sh, and return what it held before."""
    scratch = os.environ.get("SLU_SCRATCH")
    if not scratch or not Path(scratch).is_dir():  # A job on another node cannot see it.
        return set()
    with Path(scratch, kind).open("a+", errors="surrogateescape") as stream:
        stream.seek(0)
        before = set(stream.read().splitlines())
        stream.writelines(f"{name}\n" for name in names)
    return before


def _awaited(step: Step, pending: set[str]) -> str | None:
    """Return a pending output that holds one of the step's inputs."""
    paths = map(Path, [*step.inputs, *step.optional, *step.recordings] if pending else [])
    places = (str(each) for path in paths for each in (path, *path.parents))
    return next((place for place in places if place in pending), None)


def show_warnings(steps: Iterable[Step]) -> None:
    for step in steps:
        if (stamp := Stamp.read(step.directory)) and stamp.warnings:
            more = f"{stamp.warnings} warnings in all" if stamp.warnings > 1 else "1 warning"
            log.warning("%s (%s: see %s)", stamp.first_warning, more, step.directory / LOG)


def warn_if_stale(paths: Iterable[str]) -> None:
    """Warn of the stale outputs behind these paths, from the stages before `--stage`."""
    if (first := int(os.environ.get("SLU_FIRST_STAGE", 1))) <= 1:
        return
    earlier = {str(path): stamp.step for path, stamp in upstream(paths) if 0 < stamp.stage < first}
    for name in sorted(earlier.keys() - _noted("checked", earlier)):
        step = earlier[name]
        if step and step.output == name and (reason := why_stale(step.map_paths(located))):
            log.warning("using %s as it is, though it is stale: %s", name, reason)


def _announce(stale: Sequence[tuple[Step, str]]) -> None:
    for number, (step, reason) in enumerate(stale):
        line = f"  {'making' if reason == MISSING else 'redoing'} {step.output}: {reason}"
        edited = edits(step.directory) if reason != MISSING and not step.shared else []
        if reason != MISSING and (edited or step.training or step.keep):
            changes = f", with your changes to {some(edited)}" if edited else ""
            log.info("%s. If it is replaced, the old one goes to %s/%s", line, ASIDE, changes)
        elif number < _MOST_SHOWN:
            log.info("%s", line)
    if len(stale) > _MOST_SHOWN:
        log.info("  %d steps in all", len(stale))


def distinct(queue: Iterable[Queued]) -> list[Queued]:
    """Keep the first step for each output. Several systems may ask for one network."""
    first: dict[str, Queued] = {}
    for each in queue:
        first.setdefault(each[0].output, each)
    return list(first.values())


def list_stale(steps: Sequence[Step]) -> None:
    """Say what a run would do, and write nothing."""
    pending = _noted("pending")
    for step in steps:
        if reason := why_stale(step, forced_run()):
            print(f"  would make {step.output}: {reason}")
        elif awaited := _awaited(step, pending):
            print(f"  may redo {step.output}, if {awaited} changes")
        else:
            continue
        pending.add(step.output)
    _noted("pending", pending)


def next_array(queue: Sequence[Queued], most_jobs: int) -> tuple[JobArray | None, list[Queued]]:
    """Return the first array of stale steps that can run now, and the steps that remain."""
    warn_if_stale(path for step, _ in queue for path in [*step.inputs, *step.optional])
    placement, stale, current = None, list[tuple[Step, str]](), list[Step]()
    rest, pending = list[Queued](), set[str]()
    for step, place in queue:
        is_waiting = _awaited(step, pending) or (placement and place != placement)
        reason = "" if is_waiting else why_stale(step, forced_run(), refresh=True)
        if reason is None:
            current.append(step)
            link(step)
            continue
        pending |= {step.output, *(str(step.directory.parent / name) for name in step.links)}
        if reason:
            check(step)
            placement = place
            stale.append((step, reason))
        else:
            rest.append((step, place))
    if current:
        others = f" and {len(current) - 1} more are" if current[1:] else " is"
        log.info("  %s%s current", current[0].output, others)
        show_warnings(current)
    if not placement:
        return None, []
    if placement.nodes > 1 and not placement.cmd:
        raise InputError("a step on several nodes needs a --cmd.")
    _announce(stale)
    steps = [step for step, _ in stale]
    # Trainings get a job each. Short steps share one, to pay for its start only once.
    count = len(steps) if any(step.training for step in steps) else min(most_jobs, len(steps))
    count = count if placement.cmd else 1
    variables = ("SLU_RECIPE", "SLU_ROOT", "SLU_STAGE", "SLU_FORCE")
    environment = {name: os.environ.get(name, "") for name in variables}
    jobs = [steps[job::count] for job in range(count)]
    return JobArray(placement, jobs, str(Path.cwd()), environment), rest
