"""Write a digest of each file that a wav.scp names. Later stages are stale when one changes."""

import hashlib
from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.files import write_lines
from slu.kaldi.tables import named_files


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="WAV_SCP", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:32]


def run(args: Namespace) -> None:
    write_lines(args.output / "digests", map(_digest, named_files(args.table)))
