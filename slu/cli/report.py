"""Score every decode of a run, and write RESULTS.md, results.json and report.html."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.cli import arguments
from slu.files import write_json, write_lines
from slu.report.markdown import markdown
from slu.report.page import page
from slu.report.results import Results
from slu.report.settings import Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("report", metavar="REPORT_JSON", help="what to score, as run.sh lists it")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)


def run(args: Namespace) -> None:
    results = Results(arguments.settings(args.report, Report))
    write_json(args.output / "results.json", results.to_json())
    write_lines(args.output / "RESULTS.md", ["\n".join(markdown(results)).rstrip()])
    write_lines(args.output / "report.html", [page(results)])
