"""Score decodes and word graphs, and write RESULTS.md, results.json and report.html."""

import re
from argparse import ArgumentParser, Namespace
from itertools import batched
from pathlib import Path

from slu.cli import arguments
from slu.errors import InputError
from slu.experiment.fingerprints import LOG
from slu.experiment.stamps import Stamp, upstream
from slu.files import inputs_protected, write_json, write_lines
from slu.graph.settings import TRANSCRIPT
from slu.report.markdown import markdown
from slu.report.page import page
from slu.report.results import Results
from slu.report.settings import Decode, Graphs, Report, ReportSettings, Warnings

_DECODE = re.compile(r"([^/]+)/seed(\d+)/decode_([^/]+)/[^/]+$")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("lang", metavar="LANG_DIR")
    parser.add_argument(
        "pairs", metavar="DATA_DIR RESULT_DIR", nargs="*", help="a set, and a decode or its graphs"
    )
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    arguments.add_config(parser, "the report: title, note, command, packable and published")


def _decode(directory: str, set_name: str) -> Decode:
    """Name a decode by the recipe's layout, or else by its directory and its step's command."""
    if found := _DECODE.search(directory):
        return Decode(found[1], int(found[2]), found[3], set_name, directory)
    stamp = Stamp.read(Path(directory))
    is_text = stamp and stamp.step and {"--graphs", "merge-decodes"}.isdisjoint(stamp.step.command)
    return Decode(directory, 1, TRANSCRIPT if is_text else "hypotheses", set_name, directory)


def _describe(args: Namespace) -> Report:
    if len(args.pairs) % 2:
        raise InputError("give a data directory before each decode or directory of graphs.")
    report = Report(arguments.settings(args.config, ReportSettings), args.lang, {}, [], [])
    for data, directory in batched(args.pairs, 2):
        name, path = Path(data).absolute().name, Path(directory).absolute()
        name = name if report.data.setdefault(name, data) == data else data
        report.data[name] = data
        if (path / "semantic").exists():
            report.decodes.append(_decode(directory, name))
        else:
            source = path.parent.name if path.name == name else path.name
            report.graphs.append(Graphs(source, name, directory))
    first = [each.directory for each in report.decodes if each.seed == report.decodes[0].seed]
    networks = sorted(path for path, _ in upstream(first) if (path / "curve.json").exists())
    report.curves = {"/".join(path.parts[-2:]): str(path / "curve.json") for path in networks}
    report.warnings = [
        Warnings(stamp.warnings, stamp.first_warning, str(path / LOG))
        for path, stamp in sorted(upstream([args.lang, *args.pairs]), key=lambda each: each[0])
        if stamp.warnings
    ]
    return report


@inputs_protected()
def run(args: Namespace) -> None:
    results = Results(_describe(args))
    write_json(args.output / "results.json", results.to_json())
    write_lines(args.output / "RESULTS.md", ["\n".join(markdown(results)).rstrip()])
    write_lines(args.output / "report.html", [page(results)])
