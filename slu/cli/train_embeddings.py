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
    arguments.add_config(parser, "embeddings")
    parser.add_argument("lang", metavar="LANG_DIR", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("--size", type=int, required=True, help="the embeddings' dimension")
    parser.add_argument(
        "--table", help="a text table, to read with the ontology's values if `text` names no files"
    )
    parser.add_argument("--device", default="cpu")


def run(args: Namespace) -> None:
    ontology = Ontology.load(args.lang)
    settings = arguments.settings(args.config, EmbeddingSettings)
    lines = [line for path in settings.text for _, line in read_lines(path)]
    if not settings.text:
        lines += read_table(args.table).values() if args.table else ()
        lines += [form for forms, _ in ontology.lexicons() for form in forms]
    sentences = (tokens(line, ontology.language) for line in lines)
    bilm.train(settings, args.size, sentences, args.output, args.device)
