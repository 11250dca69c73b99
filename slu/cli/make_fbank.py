"""Write a data directory's filterbanks and CMVN statistics as Kaldi archives."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.features import dump_features
from slu.asr.settings import FeatureSettings
from slu.cli import arguments, audio_arguments


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_config(parser, "asr.features")
    parser.add_argument("data", metavar="DATA_DIR", type=Path)
    audio_arguments.add_output(parser)
    audio_arguments.add_shard(parser)


def run(args: Namespace) -> None:
    settings = arguments.settings(args.config, FeatureSettings)
    dump_features(args.data, args.output, settings, args.home, share=args.shard)
