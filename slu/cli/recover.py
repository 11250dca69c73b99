"""Error elimination (Li 2019, Algorithm 1): repair each item from the ontology, or drop it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.concepts.instantiation import Instantiator
from slu.domain.elimination import DEFAULT_THRESHOLD, Domain
from slu.domain.meaning import read_meanings, write_meanings
from slu.errors import InputError
from slu.files import inputs_protected


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("lang", metavar="LANG_DIR", type=Path, help="holds ontology.yaml")
    parser.add_argument("input", metavar="IN")
    parser.add_argument("output", metavar="OUT")
    parser.add_argument(
        "--threshold",
        type=float,
        default=DEFAULT_THRESHOLD,
        help="the most phone edits allowed for each recognised phone (default: %(default)s)",
    )


@inputs_protected()
def run(args: Namespace) -> None:
    if not 0 <= args.threshold <= 10:
        raise InputError("--threshold is a share of the recognised phones, such as 0.4.")
    instantiator = Instantiator(Domain.load(args.lang))
    repaired = {
        key: meaning.changed(lambda items: instantiator.eliminate_errors(items, args.threshold))
        for key, meaning in read_meanings(args.input).items()
    }
    write_meanings(args.output, repaired)
