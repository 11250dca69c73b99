"""Report every program, model and corpus that a configured run lacks."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.errors import InputError
from slu.experiment.requirements import missing
from slu.experiment.run import Run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("work", metavar="WORK_DIR", type=Path)


def run(args: Namespace) -> None:
    if problems := missing(Run.enter(args.work)):
        raise InputError("\n- ".join(["the run cannot start:", *problems]))
