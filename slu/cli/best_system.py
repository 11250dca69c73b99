"""Print the system, seed and input that stage 13 packs: the best on `valid`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.errors import InputError
from slu.experiment.queue import warn_if_stale
from slu.files import read_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("results", metavar="RESULTS_JSON", type=Path)


def run(args: Namespace) -> None:
    if not args.results.exists():
        raise InputError(f"{args.results} is missing. Stage 12 makes it.")
    warn_if_stale([str(args.results)])
    rows = [row for row in read_json(args.results) if row["packed"] and row["set"] == "valid"]
    if not rows:
        raise InputError(f"{args.results} has no score on valid, by which to choose a system.")
    best = max(rows, key=lambda row: row["f1"] + row["accuracy"])
    print(best["system"], best["seed"], best["input"])
