"""Report every fault of a data directory."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.corpora.validation import Tables
from slu.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DATA_DIR", type=Path)


def run(args: Namespace) -> None:
    tables = Tables(args.directory)
    if faults := [fault.message for fault in tables.faults()]:
        raise InputError("\n".join([f"faults in {args.directory}: {len(faults)}", *faults]))
    print(f"{args.directory} is valid: {len(tables.rows['utt2spk'])} utterances")
