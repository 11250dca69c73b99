"""Copy a pretrained model from Hugging Face into a folder, so that no job needs the network."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as openai/whisper-tiny")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("--text", action="store_true", help="a text encoder, and no recogniser")


def run(args: Namespace) -> None:
    # A text encoder needs none of the audio packages.
    if args.text:
        from slu.tagging.pretrained import fetch

        fetch(args.name, args.output)
    else:
        from slu.asr.recogniser import load_recogniser
        from slu.asr.settings import FeatureSettings

        load_recogniser(args.name, "en", FeatureSettings()).pack(args.output)
