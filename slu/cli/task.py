"""Run one job's steps, as `slu plan` listed them."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from slu.cli import dispatch
from slu.experiment.making import make
from slu.experiment.queue import JobArray, forced_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("array", metavar="ARRAY_JSON", type=Path)
    parser.add_argument("job", metavar="JOB", type=int)


def run(args: Namespace) -> None:
    array = msgspec.json.decode(args.array.read_bytes(), type=JobArray)
    place = array.placement
    os.chdir(array.directory)
    # The counts are for distributed training. Like the device, they do not make a result stale.
    os.environ.update(array.environment, SLU_NGPU=str(place.gpus), SLU_NODES=str(place.nodes))
    for step in array.jobs[args.job - 1]:
        make(step, dispatch, "cuda" if place.gpus else "cpu", forced_run())
