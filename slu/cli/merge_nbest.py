"""Join the shards of a set's n-best lists."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.lists import read_lists, write_lists
from slu.files import inputs_protected


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shards", metavar="SHARD_DIR", type=Path, nargs="+")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)


@inputs_protected()
def run(args: Namespace) -> None:
    lists = {key: found for shard in args.shards for key, found in read_lists(shard).items()}
    write_lists(args.output, lists)
