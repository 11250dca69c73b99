"""The error rate of a `text` table. Han characters and other words count one each."""

import json
from argparse import ArgumentParser, Namespace

from slu.cli.score import add_arguments as add_score_arguments
from slu.domain.text import words
from slu.kaldi.tables import read_parsed
from slu.scoring.edits import count_edits
from slu.scoring.semantic import count_missing


def add_arguments(parser: ArgumentParser) -> None:
    add_score_arguments(parser)


def run(args: Namespace) -> None:
    reference, hypothesis = read_parsed(args.reference, words), read_parsed(args.hypothesis, words)
    missing = count_missing(reference, hypothesis)
    edits = count_edits((reference[key], hypothesis.get(key, [])) for key in reference)
    if args.json:
        totals = {"errors": edits.errors, "rate": edits.rate, "missing": missing}
        print(json.dumps(edits._asdict() | totals))
        return
    print(f"{edits}\n{len(reference)} utterances, {missing} missing from the hypotheses")
