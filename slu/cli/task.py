"""Run one job's tasks, as `slu plan` listed them."""

import logging
import os
import subprocess
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from slu.cli import dispatch
from slu.errors import InputError
from slu.experiment.plan import Plan

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("work", metavar="WORK_DIR", type=Path)
    parser.add_argument("step", metavar="STEP")
    parser.add_argument("job", metavar="JOB", type=int)


def _execute(words: list[str]) -> None:
    """Our own commands run in this process, so that libraries and models load once a job."""
    if code := dispatch(words[1:]) if words[0] == "slu" else subprocess.call(words):
        raise InputError(f"{' '.join(words[:2])} ended with code {code}.")


def run(args: Namespace) -> None:
    os.chdir(args.work)
    planned = msgspec.json.decode(Plan.path(args.step).read_bytes(), type=Plan)
    # For distributed training. Like the device, the counts do not make a result stale.
    os.environ.update(SLU_NGPU=str(planned.gpus), SLU_NODES=str(planned.nodes))
    for task in planned.jobs[args.job - 1]:
        task.run(_execute, "cuda" if planned.gpus else "cpu")
