"""Train a bidirectional LSTM language model, and write its embeddings to OUT_DIR/vectors.txt."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.cli import arguments
from slu.domain.ontology import Ontology
from slu.domain.text import tokens
from slu.files import read_lines
from slu.kaldi.tables import read_table
from slu.tagging import bilm
from slu.tagging.settings import EmbeddingSettings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("settings", metavar="SETTINGS_JSON")
    parser.add_argument("lang", metavar="LANG_DIR", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("--size", type=int, required=True, help="the embeddings' dimension")
    parser.add_argument("--text", action="append", default=[], help="one sentence a line")
    parser.add_argument("--table", action="append", default=[], help="a Kaldi text table")
    parser.add_argument("--lexicons", action="store_true", help="read the ontology's values too")
    parser.add_argument("--device", default="cpu")


def run(args: Namespace) -> None:
    ontology = Ontology.load(args.lang)
    lines = [line for path in args.text for _, line in read_lines(path)]
    lines += [line for path in args.table for line in read_table(path).values()]
    lines += [form for forms, _ in ontology.lexicons() if args.lexicons for form in forms]
    sentences = (tokens(line, ontology.language) for line in lines)
    settings = arguments.settings(args.settings, EmbeddingSettings)
    bilm.train(settings, args.size, sentences, args.output, args.device)
