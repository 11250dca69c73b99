"""Align the sources' hypotheses, and keep the word with the most votes at each place."""

from argparse import ArgumentParser, Namespace

from slu.cli import sources
from slu.domain.text import join
from slu.files import inputs_protected
from slu.kaldi.tables import write_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUT", help="a text table, or -")
    sources.add_arguments(parser)


@inputs_protected()
def run(args: Namespace) -> None:
    voted = sources.graphs(args, rover=True)
    write_table(args.output, {key: join(graph.best()) for key, graph in voted})
