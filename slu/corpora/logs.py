"""Logs of unlabelled utterances, and the spreadsheet in which a person labels some of them."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from slu.corpora import records
from slu.corpora.datadir import Turn
from slu.corpora.sheets import as_cell
from slu.domain.items import format_items
from slu.errors import InputError
from slu.files import read_lines
from slu.kaldi.nbest import Hypothesis


def read_log(path: Path) -> list[Turn]:
    """Read records, or else one sentence a line. Every turn gets its words as `given` ones."""
    if path.suffix.lower() in set(records.SUFFIXES) - {".txt"}:
        turns = [turn for _, turn in records.read_turns(path, "log", needs_labels=False)]
    else:
        turns = [Turn(f"log{n:06}", "", " ".join(line.split())) for n, line in read_lines(path)]
    for turn in turns:
        turn.hyps.setdefault("given", [Hypothesis(turn.text or "")])
    if not any(turn.hyps["given"][0].text for turn in turns):
        raise InputError(f"{path} has no utterances.")
    return turns


def _unmarked(text: str) -> str:
    """Put a text on one line, with no brackets that would be read as markup."""
    return " ".join(text.split()).replace("[", "(").replace("]", ")")


def as_sheet(turns: Sequence[Turn]) -> list[str]:
    """Return the lines of a CSV that `records` reads back, without the columns that are empty."""
    columns = {
        "sentence": [_unmarked(turn.text or "") for turn in turns],
        "labels": [str(turn.meaning) for turn in turns],
        "context": [format_items(turn.context or ()) for turn in turns],
        "now": [turn.tables.get("now", "") for turn in turns],
    }
    names = [name for number, name in enumerate(columns) if number < 2 or any(columns[name])]
    rows = zip(*(map(as_cell, columns[name]) for name in names), strict=True)
    sheet = io.StringIO()
    csv.writer(sheet, lineterminator="\n").writerows([names, *rows])
    # The mark makes Excel read the file as UTF-8.
    return f"\ufeff{sheet.getvalue()}".split("\n")[:-1]
