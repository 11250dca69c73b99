"""Copy a Whisper or CTC model from Hugging Face into a folder, so that no job needs the network."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.recogniser import load_recogniser
from slu.asr.settings import FeatureSettings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as openai/whisper-tiny")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)


def run(args: Namespace) -> None:
    load_recogniser(args.name, "en", FeatureSettings()).pack(args.output)
