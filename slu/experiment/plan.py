"""From a step's tasks to the jobs that make the missing and stale ones."""

import logging
import os
from pathlib import Path

import msgspec

from slu.errors import InputError
from slu.experiment.run import NotApplicableError, Run
from slu.experiment.stamps import was_edited
from slu.experiment.steps import MADE_BY, STEPS
from slu.experiment.task import ASIDE, DEVICE, Task
from slu.files import replacing

log = logging.getLogger(__name__)

_MOST_SHOWN = 12


class Plan(msgspec.Struct):
    """`jobs[n]` are the tasks of job `n + 1`."""

    step: str
    jobs: list[list[Task]]
    gpus: int
    nodes: int
    at_once: int

    @staticmethod
    def path(step: str) -> Path:
        return Path("exp/plans") / f"{step}.json"

    def write(self) -> None:
        with replacing(self.path(self.step)) as temporary:
            temporary.write_bytes(msgspec.json.encode(self))


def _require_inputs(task: Task) -> None:
    for path in task.inputs:
        if not Path(path).exists():
            stages = [stage for prefix, stage in MADE_BY.items() if f"{path}/".startswith(prefix)]
            remedy = f" Stage {stages[0]} makes it." if stages else ""
            raise InputError(f"{task.output} needs {path}, which is missing.{remedy}")


def _tasks(run: Run, name: str) -> list[Task]:
    tasks = STEPS[name].tasks(run)
    for task in tasks:
        task.homes = run.homes() if task.homes is None else task.homes
    return tasks


def plan(run: Run, name: str) -> Plan:
    """The jobs for one step. Raises `NotApplicableError` if the recipe has no use for it."""
    step, stale = STEPS[name], list[Task]()
    tasks = _tasks(run, name)
    for task in tasks:
        if reason := task.why_stale():
            _require_inputs(task)
            stale.append(task)
            exists = task.directory.exists()
            if exists and (task.training or was_edited(task.directory)):
                log.info("  redoing %s: %s. The old one goes to %s/", task.output, reason, ASIDE)
            elif len(stale) <= _MOST_SHOWN:
                log.info(
                    "  %s",
                    f"redoing {task.output}: {reason}" if exists else f"making {task.output}",
                )
        else:
            task.link()
    if len(stale) > _MOST_SHOWN:
        log.info("  %s: %d tasks in all", name, len(stale))
    if current := len(tasks) - len(stale):
        log.info(
            "  %s: skipping %d that %s current", name, current, "is" if current == 1 else "are"
        )
    at_once = run.config.nj or max(run.config.ngpu, len(os.sched_getaffinity(0)))
    # Trainings get a job each. Short tasks share one, to pay for its start only once.
    count = len(stale) if any(task.training for task in stale) else min(at_once, len(stale))
    jobs, ngpu = [stale[job::count] for job in range(count)], run.config.ngpu
    if step.distributed:
        return Plan(name, jobs, ngpu, run.config.nodes, at_once)
    is_wanted = any(DEVICE in task.command for task in stale)
    return Plan(name, jobs, min(step.gpus, ngpu) if is_wanted else 0, 1, at_once)


def warn_if_stale(run: Run, name: str) -> None:
    """For a step before `--stage`, whose outputs are taken as given."""
    try:
        tasks = _tasks(run, name)
    except (NotApplicableError, InputError):
        return
    for task in tasks:
        if task.directory.exists() and (reason := task.why_stale()):
            log.warning("warning: using %s as it is, though it is stale: %s", task.output, reason)
