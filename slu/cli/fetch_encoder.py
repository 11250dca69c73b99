"""Copy a text encoder from Hugging Face into a folder, so that no job needs the network."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.tagging.pretrained import fetch


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as google-bert/bert-base-chinese")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)


def run(args: Namespace) -> None:
    fetch(args.name, args.output)
