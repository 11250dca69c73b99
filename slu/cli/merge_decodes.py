"""Join the shards of a decode, given in order."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.files import inputs_protected, read_lines, write_lines


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shards", metavar="SHARD_DIR", type=Path, nargs="+")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)


@inputs_protected()
def run(args: Namespace) -> None:
    for name in ("semantic", "details.jsonl"):
        lines = (line for shard in args.shards for _, line in read_lines(shard / name))
        write_lines(args.output / name, lines)
