"""Join the shards of a set's filterbanks."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.features import merge_features
from slu.cli import audio_arguments
from slu.files import inputs_protected


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shards", metavar="SHARD_DIR", type=Path, nargs="+")
    audio_arguments.add_output(parser)


@inputs_protected()
def run(args: Namespace) -> None:
    merge_features(args.shards, args.output, args.home)
