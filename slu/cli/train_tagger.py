"""Train a tagger's network. Run again with the same OUT_DIR, it resumes."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.cli import arguments
from slu.tagging.settings import NetworkSettings
from slu.tagging.trainer import train


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("settings", metavar="SETTINGS_JSON")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--fold", type=int, nargs=2, metavar=("K", "N"), help="leave out fold K")
    arguments.add_workspace(parser)


def run(args: Namespace) -> None:
    settings = arguments.settings(args.settings, NetworkSettings)
    fold = (args.fold[0] - 1, args.fold[1]) if args.fold else None
    train(settings, arguments.training(args, args.seed), args.output, fold)
