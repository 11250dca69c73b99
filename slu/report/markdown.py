"""RESULTS.md."""

import platform
import re
import subprocess
from collections.abc import Iterator, Sequence
from datetime import date
from importlib.metadata import distributions
from itertools import islice

from slu.graph.settings import TRANSCRIPT
from slu.installation import ROOT
from slu.report.results import Results, Row
from slu.report.settings import Published
from slu.scoring.bootstrap import RESAMPLES

TITLES = {
    "f1": "F1",
    "accuracy": "Accuracy",
    "fser": "FSER",
    "span_f1": "Span F1",
    "intent_accuracy": "Intent accuracy",
    "inside_intent_accuracy": "Intents, in the domain",
    "outside_accepted": "Outside, accepted",
    "slu_f1": "SLU-F1",
    "groups_accuracy": "Accuracy, several groups",
    "concept_error_rate": "Concept errors",
    "calibration_error": "ECE",
    "whole_calibration_error": "Whole ECE",
}
_MOST_CONFUSED = 5
_MOST_TURNS = 8
_LIBRARIES = ("slu", "torch", "numba", "espnet")


def _commit() -> str:
    if not (ROOT / ".git").exists():
        return "none (an installed package)"
    described = ["git", "-C", str(ROOT), "describe", "--always", "--dirty=, with changes"]
    return subprocess.run(described, capture_output=True, text=True).stdout.strip() or "none"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    for cells in (header, ["---"] * len(header), *rows):
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
    yield ""


def _figure(row: Row, name: str) -> str:
    if name not in row.means:
        return ""
    within = " ({:.1f}–{:.1f})".format(*row.intervals[name]) if name in row.intervals else ""
    return f"{row.means[name]:.1f}{within}"


def _published(rows: Sequence[Published]) -> str:
    return "; ".join(
        " / ".join(f"{x:.1f}" for x in row.figures.values()) + f" ({row.source})" for row in rows
    )


def _set_section(results: Results, name: str) -> Iterator[str]:
    rows = [row for row in results.rows if row.set == name]
    rows.sort(key=lambda row: row.input == TRANSCRIPT)
    measures = [measure for measure in TITLES if any(measure in row.means for row in rows)]
    published = [each for each in results.settings.published if each.set == name]
    ranged = "span_f1" if all("span_f1" in row.means for row in rows) else "f1"
    header = ["System", "Input", *(TITLES[measure] for measure in measures)]
    header += [f"{TITLES[ranged]} over seeds"] * any(len(row.seeds) > 1 for row in rows)
    header += [f"Published {' / '.join(TITLES[m] for m in p.figures)}" for p in published[:1]]
    lines = []
    for row in rows:
        is_packed = (row.system, row.input) == results.packed
        cells = [f"**{row.system}**" if is_packed else row.system, row.input]
        cells += [_figure(row, measure) for measure in measures]
        if len(row.seeds) > 1:
            cells.append(f"{min(row.values(ranged)):.1f}–{max(row.values(ranged)):.1f}")
        if published:
            cells.append(
                _published([p for p in published if (p.system, p.input) == (row.system, row.input)])
            )
        lines.append(cells)
    ours = {(row.system, row.input) for row in rows}
    blanks = [""] * (len(header) - 3)
    lines += [
        [p.system, p.input, *blanks, _published([p])]
        for p in published
        if (p.system, p.input) not in ours
    ]
    role = ", which chose every setting" if name == "valid" else ""
    yield from (f"## {name} ({len(rows[0].seeds[0].items)} utterances{role})", "")
    yield from _table(header, lines)
    if 1 < len(turns := results.by_context(rows[0])) <= _MOST_TURNS:
        yield from ("Accuracy by the system's previous turn:", "")
        titles = [f"{_as_text(turn) or 'none'} ({size})" for turn, (size, _) in turns.items()]
        lines = [
            [row.system, row.input, *(f"{x:.1f}" for _, x in results.by_context(row).values())]
            for row in rows
        ]
        yield from _table(["System", "Input", *titles], lines)
    best = [row for row in rows if results.packed and row.system == results.packed[0]] or rows
    if name != "valid" and (confused := best[0].seeds[0].confused):
        yield from (f"The commonest wrong intents of {best[0].system} on {best[0].input}:", "")
        lines = [[_as_text(str(cell)) for cell in each] for each in confused[:_MOST_CONFUSED]]
        yield from _table(["Meant", "Given", "Utterances"], lines)


def _recognition(results: Results) -> Iterator[str]:
    yield from ("## Recognition", "")
    yield "Error rates of each input's best path, and of its nearest to the transcript (oracle)."
    yield from (
        "WER counts a Han character as a word. CER counts the spaces between words too.",
        "",
    )
    rows = [
        [each.input, each.set, *(f"{x:.1f}" for x in (each.rate, each.oracle, each.character_rate))]
        for each in sorted(results.recognition, key=lambda each: each.set)
    ]
    yield from _table(["Input", "Set", "WER", "Oracle WER", "CER"], rows)


def _summary(results: Results) -> Iterator[str]:
    """Show the steps that this run has, on the last of the sets that chose nothing."""
    name = max((row.set for row in results.rows if row.set != "valid"), default="")
    rows = {(row.system, row.input): row for row in results.rows if row.set == name}
    errors = {e.input: f"{e.character_rate:.1f}" for e in results.recognition if e.set == name}
    lines = [
        [
            each.title,
            errors.get(each.input, ""),
            *(f"{row.means[m]:.1f}" for m in ("f1", "accuracy")),
        ]
        for each in results.settings.summary
        if (row := rows.get((each.system, each.input)))
    ]
    if lines:
        yield from (f"## Step by step, on {name}", "")
        yield from _table(["Step", "CER", "F1", "Accuracy"], lines)


def _warnings(results: Results) -> Iterator[str]:
    yield from ("## Warnings", "")
    rows = [
        [str(each.count), _as_text(each.first), _as_text(each.log)]
        for each in results.report.warnings
    ]
    yield from _table(["Count", "The first", "Log"], rows)


def _as_text(text: str) -> str:
    """Escape what Markdown or HTML would interpret."""
    return re.sub(r"[\\`*<>\[\]&]", r"\\\g<0>", text)


def _generated(results: Results) -> Iterator[str]:
    """Say first which scores are not of real utterances."""
    scored = {row.set for row in results.rows}
    if generated := sorted(name for name in scored if results.data[name].is_generated):
        names = ", ".join(f"`{name}`" for name in generated)
        yield "**A score on generated sentences says little about real users.** Generated from"
        yield f"templates here: {names}. Their scores are of each system before it learnt any"
        yield "held-out templates and values."
        if len(generated) == len(scored):
            yield "For a real score, put 50 real sentences in `test.csv`, with the columns"
            yield "`sentence` and `labels`, and run with `--corpus domain.yaml --corpus test.csv`."
        yield ""


def markdown(results: Results) -> Iterator[str]:
    report = results.settings
    installed = (
        f"{name} {each.version}"
        for name in _LIBRARIES
        for each in islice(distributions(name=name), 1)
    )
    yield from (f"# Results: {report.title}", "")
    yield from _generated(results)
    yield from (report.note, "") if report.note else ()
    yield from [f"- Command: `{report.command}`"] if report.command else []
    yield f"- Date: {date.today()}. Commit: {_commit()}."
    versions = [f"Python {platform.python_version()}", *installed]
    yield f"- Versions: {', '.join(versions)}."
    if results.rows:
        seeds = ", ".join(str(seed.decode.seed) for seed in results.rows[0].seeds)
        yield f"- Figures are in percent, and are means over the seeds: {seeds}."
        yield f"  Brackets hold 95% intervals from {RESAMPLES} resamples of the utterances."
        yield "- FSER is the frame-slot error rate. ECE is the expected calibration error of the"
        yield "  items' confidences, and Whole ECE that of the whole meaning's."
        if split := [name for name, data in results.data.items() if data.is_put_back]:
            names = " and ".join(f"`{name}`" for name in split)
            yield f"- {names}: split off `train`, scored, and then learnt by the packed model too."
    if results.packed:
        yield "- The bold system is the best on `valid`, and so the one that stage 13 packs."
    yield ""
    if results.report.warnings:
        yield from _warnings(results)
    for name in sorted({row.set for row in results.rows}):
        yield from _set_section(results, name)
    if results.recognition:
        yield from _recognition(results)
    yield from _summary(results)
