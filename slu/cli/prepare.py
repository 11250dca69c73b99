"""Make data directories and an ontology from a corpus."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.corpora.prepare import AUTO, KALDI, READERS, prepare
from slu.errors import InputError

INTERMIXED = True


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("format", choices=sorted([*READERS, KALDI, AUTO]))
    parser.add_argument("corpus", metavar="CORPUS", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument(
        "options", metavar="NAME=VALUE", nargs="*", help="the reader's, such as language=es"
    )
    parser.add_argument("--ontology", type=Path, help="use this one in place of the corpus's")


def run(args: Namespace) -> None:
    if wrong := [option for option in args.options if "=" not in option]:
        raise InputError(f"write the option '{wrong[0]}' as NAME=VALUE.")
    options = dict(option.split("=", 1) for option in args.options)
    prepare(args.format, args.corpus, args.output, options, args.ontology)
