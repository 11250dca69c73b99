"""Generate sentences from the templates and values that were held out of `train`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.corpora.datadir import GENERATED, write_turns
from slu.corpora.generator import held_out_turns
from slu.domain.ontology import Ontology
from slu.domain.templates import load_grammars


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA_ROOT", type=Path, help="holds templates.json and lang/"
    )
    parser.add_argument("output", metavar="OUT_DIR", type=Path)


def run(args: Namespace) -> None:
    turns = held_out_turns(load_grammars(args.data), Ontology.load(args.data / "lang"))
    for turn in turns:
        turn.tables[GENERATED] = ""
    write_turns(args.output, turns)
