"""Go through the steps until one has work to do, and write its jobs to exp/plans/STEP.json.

Prints how many words were used up, the step, its queue, the number of jobs, the most at once, and
each one's GPUs and nodes. One call covers many stages, so that a rerun with nothing to do is quick.
"""

import logging
import time
from argparse import ArgumentParser, Namespace
from itertools import takewhile
from pathlib import Path

from slu.experiment.plan import plan, warn_if_stale
from slu.experiment.run import NotApplicableError, Run
from slu.experiment.steps import STEPS

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("work", metavar="WORK_DIR", type=Path)
    parser.add_argument(
        "words", metavar="WORD", nargs="+", help="a step, or a heading such as '9: Word graphs'"
    )


def run(args: Namespace) -> None:
    current = Run.enter(args.work)
    is_earlier, idle, size = False, list[NotApplicableError](), 0
    for used, word in enumerate(args.words, 1):
        if word not in STEPS:
            stage = int(word.partition(":")[0])
            if stage > current.config.stop_stage:
                return
            is_earlier, idle = stage < current.config.stage, []
            size = len(list(takewhile(STEPS.__contains__, args.words[used:])))
            if not is_earlier:
                log.info("%s Stage %s", time.strftime("%T"), word)
        elif is_earlier:
            warn_if_stale(current, word)
        else:
            try:
                planned = plan(current, word)
            except NotApplicableError as reason:
                idle.append(reason)
                if len(idle) == size:
                    log.info("  nothing to do: %s", idle[0])
                continue
            if planned.jobs:
                planned.write()
                queue = STEPS[word].queue or "here"
                needs = planned.at_once, planned.gpus, planned.nodes
                print(used, word, queue, len(planned.jobs), *needs)
                return
