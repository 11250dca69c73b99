"""Arguments that several audio steps share."""

from argparse import ArgumentParser
from pathlib import Path


def add_lang(parser: ArgumentParser) -> None:
    parser.add_argument("--lang", type=Path, default="data/lang", help="holds ontology.yaml")


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("--home", type=Path, help="where OUT_DIR will be moved, for its scp files")


def add_texts(parser: ArgumentParser) -> None:
    add_lang(parser)
    parser.add_argument("--train", type=Path, nargs="+", required=True, metavar="DATA_DIR")
    parser.add_argument(
        "--hold-out", type=int, nargs=2, metavar=("K", "N"), help="leave out fold K of train's N"
    )


def add_models(parser: ArgumentParser) -> None:
    add_lang(parser)
    parser.add_argument("--lm", type=Path, help="a directory that train-lm wrote")
    parser.add_argument("--device", default="cpu")


def add_recogniser(parser: ArgumentParser) -> None:
    add_models(parser)
    parser.add_argument("--bias", type=Path, help="a directory that train-bias wrote")
    parser.add_argument("--feats", type=Path, help="the set's filterbanks, to save computing them")


def add_shard(parser: ArgumentParser) -> None:
    parser.add_argument("--shard", type=int, nargs=2, default=(1, 1), metavar=("K", "N"))
