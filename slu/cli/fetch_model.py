"""Copy a pretrained model from Hugging Face into a folder, so that no job needs the network."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as openai/whisper-tiny")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--text", action="store_true", help="a text encoder, and no recogniser")
    kinds.add_argument("--voice", action="store_true", help="a Piper voice")
    kinds.add_argument("--language", default="en", help="that which the recogniser is to hear")


def run(args: Namespace) -> None:
    # A text encoder needs none of the audio packages.
    if args.text:
        from slu.tagging.pretrained import fetch

        fetch(args.name, args.output)
    elif args.voice:
        from slu.asr import piper

        piper.fetch(args.name, args.output)
    else:
        from slu.asr.hub import Hub

        Hub(args.name, args.language, "cpu").save(args.output)
