"""Pick the logged utterances that are most worth labelling, and write them as a CSV to correct.

The labels in it are the model's own. Correct them, and give the file to run.sh as another --corpus.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.corpora.logs import as_sheet, read_log
from slu.errors import InputError
from slu.files import write_lines
from slu.model import Model
from slu.suggestion import suggest


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL_DIR")
    parser.add_argument(
        "log", metavar="LOG", type=Path, help="a sentence a line, or a .csv, .tsv or .jsonl file"
    )
    parser.add_argument("-n", "--count", type=int, default=200, help="how many (default: 200)")
    parser.add_argument(
        "-o", "--output", type=Path, help="a new file to write; by default standard output"
    )
    parser.add_argument("--device", default="cpu")


def run(args: Namespace) -> None:
    if args.count < 1:
        raise InputError("--count is the number of utterances to pick, such as 200.")
    if args.output and args.output.exists():
        raise InputError(f"{args.output} exists, and may hold corrections. Name a new file.")
    turns = read_log(args.log)
    lines = as_sheet(suggest(Model(args.model, args.device), turns, args.count))
    if args.output:
        write_lines(args.output, lines)
    else:
        sys.stdout.writelines(f"{line}\n" for line in lines)
