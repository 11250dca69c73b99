"""Train a tagger's network. Run again with the same OUT_DIR, it resumes."""

from argparse import ArgumentParser, Namespace

from msgspec.structs import replace

from slu.cli import system_arguments
from slu.tagging.trainer import train


def add_arguments(parser: ArgumentParser) -> None:
    system_arguments.add_training(parser)
    parser.add_argument("--fold", type=int, nargs=2, metavar=("K", "N"), help="leave out fold K")
    parser.add_argument("--vectors", metavar="FILE", help="what `embeddings: bilm` stands for")


def run(args: Namespace) -> None:
    settings = system_arguments.system(args.config).settings.network()
    settings = replace(settings, embeddings=args.vectors or settings.embeddings)
    fold = (args.fold[0] - 1, args.fold[1]) if args.fold else None
    train(settings, system_arguments.training(args), args.output, fold)
