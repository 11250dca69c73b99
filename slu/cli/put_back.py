"""Write the sentences that were held out of `train`, for the packed model to learn from."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.corpora.datadir import write_turns
from slu.corpora.put_back import put_back_turns


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA_ROOT", type=Path, help="holds the sets and lang/")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)


def run(args: Namespace) -> None:
    write_turns(args.output, put_back_turns(args.data))
