"""The rows of a spreadsheet, as its export or as a workbook."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from slu.errors import InputError
from slu.files import note_input, read_text

WORKBOOKS = (".xlsx", ".ods")
# What a spreadsheet would run, after any apostrophes that already prevent that.
_FORMULA = re.compile(r"'*[-=+@]")

type Rows = Iterator[tuple[int, list[str]]]
type IsHeader = Callable[[Sequence[str]], bool]


def as_cell(text: str) -> str:
    """Return a cell that a spreadsheet takes for text, and that `read_sheet` reads as `text`."""
    return f"'{text}" if _FORMULA.match(text) else text


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def is_unicode_text(path: Path) -> bool:
    """Tell whether a file is Excel's "Unicode text", which starts with UTF-16's mark."""
    with path.open("rb") as stream:
        return stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def _text(path: Path) -> str:
    if not is_unicode_text(path):
        return read_text(path)
    note_input(path)
    try:
        return path.read_text("utf-16")
    except UnicodeError:
        raise InputError(f"{path} starts as UTF-16 text, and is damaged. Save it again.") from None


def _has_swallowed_rows(cell: str, mark: str) -> bool:
    lines = cell.split("\n")
    return len(lines) > 1 + (mark != "\t") and all(mark in line for line in lines[:-1])


def _exported_rows(path: Path, is_header: IsHeader) -> Rows:
    """Yield the header and the rows under it, split at the mark that gives it most columns."""
    lines = io.StringIO(_text(path))
    for start, line in enumerate(lines, 1):
        tried = (
            (mark, next(csv.reader([line], delimiter=mark, skipinitialspace=True), []))
            for mark in "\t;,|"
        )
        if not (found := [each for each in tried if is_header(each[1])]):
            continue
        mark, header = max(found, key=lambda each: len(each[1]))
        yield start, header
        rows = csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=True)
        try:
            for row in rows:
                if any(cell.strip() for cell in row[len(header) :]):
                    raise csv.Error(
                        f"more cells than columns. Put quotes around a cell that holds {mark!r}"
                    )
                if any(_has_swallowed_rows(cell, mark) for cell in row):
                    raise csv.Error('a stray " has joined this row to earlier ones. Take it out')
                yield start + rows.line_num, list(map(_unguarded, row))
        except csv.Error as error:
            raise InputError(f"{path}:{start + rows.line_num}: {error}.") from None
        return


def _shown(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _workbook_rows(path: Path, is_header: IsHeader) -> Rows:
    from python_calamine import CalamineError, CalamineWorkbook

    note_input(path)
    try:
        book = CalamineWorkbook.from_path(path)
        sheets = {
            n: book.get_sheet_by_name(n, load_merged_cells=False).to_python(False)
            for n in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"{path}: cannot read this workbook: {error}") from None
    tables = {}
    for name, cells in sheets.items():
        rows = [(number, list(map(_shown, row))) for number, row in enumerate(cells, 1)]
        for number, _ in [each for each in rows if is_header(each[1])][:1]:
            tables[name] = rows[number - 1 :]
    if len(tables) > 1:
        raise InputError(
            f"{path}: the sheets {', '.join(tables)} all hold sentences. Save each as a file, or "
            "join them and add a column named set."
        )
    yield from next(iter(tables.values()), ())


def read_sheet(path: Path, is_header: IsHeader) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row that is not empty, by its columns' names, with its line's number."""
    rows = (_workbook_rows if path.suffix.lower() in WORKBOOKS else _exported_rows)(path, is_header)
    start, header = next(rows, (0, []))
    if not header:
        raise InputError(f"{path}: no row names the columns. Start with a header: sentence,labels")
    named = [name.strip().lower() for name in header if name.strip()]
    if len(set(named)) < len(named):
        raise InputError(f"{path}:{start}: two columns have the same name. Rename one.")
    for number, row in rows:
        if any(cell.strip() for cell in row) and row != header:
            yield number, dict(zip(header, [*row, *[""] * len(header)], strict=False))
