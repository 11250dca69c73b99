"""Build word graphs from hypotheses or import lattices, and write them as Kaldi text lattices."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.cli import sources
from slu.files import inputs_protected
from slu.graph.store import write_graphs


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUT_DIR", type=Path, help="for lat.txt and words.txt")
    sources.add_arguments(parser)


@inputs_protected()
def run(args: Namespace) -> None:
    write_graphs(args.output, sources.graphs(args, rover=False))
