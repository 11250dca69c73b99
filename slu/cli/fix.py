"""Sort a data directory and drop what is inconsistent. The old tables go to .backup/."""

from argparse import ArgumentParser, Namespace

from slu.cli import validate
from slu.corpora.repair import fix


def add_arguments(parser: ArgumentParser) -> None:
    validate.add_arguments(parser)


def run(args: Namespace) -> None:
    fix(args.directory)
    validate.run(args)
