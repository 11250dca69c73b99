"""Understand sentences with a packed model, one JSON line each.

With no TEXT it reads standard input, and answers every line as soon as it comes.
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from slu.files import decode
from slu.model import Model

INTERMIXED = True


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL_DIR")
    parser.add_argument("texts", metavar="TEXT", nargs="*")
    parser.add_argument("--context", default="", help="the system's previous turn, as items")
    parser.add_argument("--device", default="cpu")


def _waiting_lines() -> Iterator[list[str]]:
    """The whole lines that have arrived: one from a person, or a batch from a file."""
    pending = bytearray()
    while chunk := sys.stdin.buffer.read1(1 << 16):  # type: ignore[union-attr]
        pending += chunk
        if b"\n" in chunk:
            lines, _, pending = pending.rpartition(b"\n")
            yield [
                line.removesuffix("\r")
                for line in decode(bytes(lines), "standard input").split("\n")
            ]
    if pending:
        yield [decode(bytes(pending), "standard input")]


def run(args: Namespace) -> None:
    model = Model(args.model, args.device)
    for texts in [args.texts] if args.texts not in ([], ["-"]) else _waiting_lines():
        for answer in model.parse_many(texts, args.context):
            print(json.dumps(answer, ensure_ascii=False))
        sys.stdout.flush()
