"""Write a wav.scp with digests in place of its files. Later stages are stale when one changes."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.experiment.fingerprints import digest
from slu.kaldi.tables import named_files, read_table, scp_words, write_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="WAV_SCP", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)


def run(args: Namespace) -> None:
    digests = {word: digest(path) for word, path in named_files(args.table).items()}
    table = {
        key: " ".join(digests.get(word, word) for word in scp_words(value))
        for key, value in read_table(args.table).items()
    }
    write_table(args.output / "digests", table)
