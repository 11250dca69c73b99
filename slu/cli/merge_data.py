"""Merge prepared corpora into one: their sets by name, and their ontologies."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.corpora.merge import merge


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument(
        "parts", metavar="PART_DIR", type=Path, nargs="+", help="an output of slu prepare"
    )


def run(args: Namespace) -> None:
    merge(args.parts, args.output)
