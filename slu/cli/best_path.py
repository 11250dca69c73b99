"""The most probable sentence of each word graph."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.domain.text import join
from slu.files import inputs_protected
from slu.graph.store import read_graphs
from slu.kaldi.tables import write_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("graphs", metavar="GRAPH_DIR", type=Path)
    parser.add_argument("output", metavar="OUT", help="a text table, or -")


@inputs_protected()
def run(args: Namespace) -> None:
    write_table(args.output, {key: join(graph.best()) for key, graph in read_graphs(args.graphs)})
