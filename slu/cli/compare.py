"""Test whether two decodes of one set differ, by a paired bootstrap over its utterances."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.corpora.labels import read_for_scoring
from slu.scoring.bootstrap import interval, p_value, resample
from slu.scoring.semantic import count_missing, count_table, scores, total

_LEVEL = 0.05
_ROW = "{a:7.2f}{b:7.2f}{difference:+8.2f}  {interval[0]:+.2f} to {interval[1]:+.2f}  p = {p:.3f}"


def add_arguments(parser: ArgumentParser) -> None:
    for name in ("REF", "A", "B"):
        parser.add_argument(name.lower(), metavar=name, help="a semantic table, or its directory")
    parser.add_argument("--json", action="store_true")


def _table(path: str) -> str:
    return str(Path(path, "semantic")) if Path(path).is_dir() else path


def run(args: Namespace) -> None:
    reference, *decodes = read_for_scoring(*map(_table, [args.ref, args.a, args.b]))
    missing = [count_missing(reference, each) for each in decodes]
    counts = [count_table(reference, each) for each in decodes]
    first, second = (scores(total(each)) for each in counts)
    before, after = (resample([each]) for each in counts)
    found = {}
    for name in ("f1", "accuracy", "fser"):
        differences = after[name] - before[name]
        found[name] = {
            "a": first[name],
            "b": second[name],
            "difference": second[name] - first[name],
            "interval": interval(differences),
            "p": p_value(differences),
            "significant": p_value(differences) < _LEVEL,
        }
    if args.json:
        print(json.dumps(found | {"missing": missing}))
        return
    print(f"{'':10}{'A':>7}{'B':>7}{'B - A':>8}  95% interval")
    for name, row in found.items():
        verdict = "significant" if row["significant"] else "not significant"
        print(f"{name:10}{_ROW.format(**row)}, {verdict}")
    print(f"{len(reference)} utterances; missing from A: {missing[0]}, from B: {missing[1]}")
