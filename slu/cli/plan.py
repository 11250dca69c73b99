"""Take the next job array off a queue of steps, and write it to LOG_DIR/NAME.json.

Prints its name, the number of jobs, each one's GPUs and nodes, and the command that submits them.
It prints nothing when every step is current. local/steps.sh writes the queue and runs the jobs.
"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec

from slu.cli import step
from slu.experiment.queue import (
    Placement,
    Queued,
    distinct,
    is_dry_run,
    list_stale,
    next_array,
    show_warnings,
)
from slu.experiment.stamps import Step
from slu.files import replacing


class _Progress(msgspec.Struct):
    submitted: list[Step] = []
    remaining: list[Queued] = []


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("queue", metavar="QUEUE", type=Path)
    parser.add_argument("logs", metavar="LOG_DIR", type=Path)
    parser.add_argument("--nj", type=int, default=1, help="the most jobs for steps that can share")


def _read(path: Path) -> Iterator[Queued]:
    """Read the queue. Each step is a count and that many arguments, all ending in NUL."""
    parser = ArgumentParser("queue_step", allow_abbrev=False)
    step.add_arguments(parser)
    parser.add_argument("--name", default="step")
    parser.add_argument("--cmd", default="")
    parser.add_argument("--gpu", type=int, default=0)
    parser.add_argument("--nodes", type=int, default=1)
    words = iter(os.fsdecode(path.read_bytes()).split("\0")[:-1])
    for count in words:
        args = parser.parse_args(list(islice(words, int(count))))
        yield step.read_step(args), Placement(args.name, args.cmd, args.gpu, args.nodes)


def run(args: Namespace) -> None:
    state = args.queue.with_suffix(".json")
    done = (
        msgspec.json.decode(state.read_bytes(), type=_Progress) if state.exists() else _Progress()
    )
    show_warnings(done.submitted)
    queue = distinct([*done.remaining, *_read(args.queue)])
    args.queue.write_text("")
    state.unlink(missing_ok=True)
    if is_dry_run():
        list_stale([each for each, _ in queue])
        return
    array, remaining = next_array(queue, args.nj)
    if array:
        place, submitted = array.placement, [each for job in array.jobs for each in job]
        with replacing(args.logs / f"{place.name}.json") as temporary:
            temporary.write_bytes(msgspec.json.encode(array))
        state.write_bytes(msgspec.json.encode(_Progress(submitted, remaining)))
        print(place.name, len(array.jobs), place.gpus, place.nodes, place.cmd)
