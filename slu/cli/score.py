"""Score a `semantic` table against its reference, in percent."""

import json
from argparse import ArgumentParser, Namespace

from slu.corpora.labels import read_for_scoring
from slu.scoring.semantic import count_missing, count_table, scores, total


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("reference", metavar="REF")
    parser.add_argument("hypothesis", metavar="HYP", help="missing utterances count as empty")
    parser.add_argument("--json", action="store_true")


def run(args: Namespace) -> None:
    reference, hypothesis = read_for_scoring(args.reference, args.hypothesis)
    missing = count_missing(reference, hypothesis)
    found = scores(total(count_table(reference, hypothesis)))
    if args.json:
        print(json.dumps({**found, "utterances": len(reference), "missing": missing}))
        return
    print("  ".join(f"{name} {value:.2f}" for name, value in found.items()))
    print(f"{len(reference)} utterances, {missing} missing from the hypotheses")
