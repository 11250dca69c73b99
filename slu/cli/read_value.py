"""Print the value of each text, or of each line of standard input, and an empty line for none."""

import sys
from argparse import ArgumentParser, Namespace
from datetime import datetime
from typing import get_args

from slu.domain.languages import language_code
from slu.domain.ontology import Slot
from slu.domain.quantities import ValueType
from slu.files import decode
from slu.values.reader import slot_reader

INTERMIXED = True


def add_arguments(parser: ArgumentParser) -> None:
    types = get_args(ValueType.__value__)
    parser.add_argument("type", metavar="TYPE", choices=types, help=", ".join(types))
    parser.add_argument("texts", metavar="TEXT", nargs="*")
    parser.add_argument("--language", default="en")
    parser.add_argument(
        "--now", type=datetime.fromisoformat, help="what dates count from, as 2027-01-31T09:00"
    )
    parser.add_argument("--range", nargs=2, metavar=("LOW", "HIGH"), default=())
    parser.add_argument("--pattern", default="", help="of a code, as [A-Z]{2}[0-9]{1,4}")


def run(args: Namespace) -> None:
    slot = Slot(type=args.type, range=tuple(args.range), pattern=args.pattern)
    slot.check()
    reader = slot_reader(slot, language_code(args.language))
    lines = (decode(line, "standard input", n) for n, line in enumerate(sys.stdin.buffer, 1))
    for text in lines if args.texts in ([], ["-"]) else args.texts:
        readings = reader.read(text, args.now or datetime.now())
        print(readings[0].value if readings else "", flush=True)
