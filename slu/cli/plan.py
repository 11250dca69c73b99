"""Find the first of the steps that has work to do, and write its jobs to exp/plans/STEP.json.

Prints the step, its queue, the number of jobs, the most at once, and the GPUs for each.
"""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.experiment.plan import plan, warn_if_stale
from slu.experiment.run import NotApplicableError, Run
from slu.experiment.steps import STEPS

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("work", metavar="WORK_DIR", type=Path)
    parser.add_argument("steps", metavar="STEP", nargs="+", choices=STEPS)
    parser.add_argument("--check", action="store_true", help="only warn of stale outputs")


def run(args: Namespace) -> None:
    current = Run.enter(args.work)
    reasons = []
    for name in args.steps:
        if args.check:
            warn_if_stale(current, name)
            continue
        try:
            planned = plan(current, name)
        except NotApplicableError as reason:
            reasons.append(reason)
            continue
        if planned.jobs:
            planned.write()
            print(
                name, STEPS[name].queue or "here", len(planned.jobs), planned.at_once, planned.gpus
            )
            return
    if len(reasons) == len(args.steps):
        log.info("  nothing to do: %s", reasons[0])
