"""Kaldi's text tables: one `key value` a line."""

import os
import re
from collections.abc import Callable, Container, Iterator, Mapping
from pathlib import Path

from slu.errors import InputError
from slu.files import PathLike, read_lines, read_text, write_lines

# Beside archives that slu wrote: the directory that their scp files name.
WRITTEN_FOR = ".written_for"
_OWN_RECORDING = re.compile(r"/wav/[0-9a-f]{16}\.flac$")


def read_rows(path: PathLike) -> Iterator[tuple[int, str, str]]:
    """Yield each line's number, key and value, in the file's order and unchecked."""
    for number, line in read_lines(path):
        parts = line.split(None, 1)
        yield number, parts[0], parts[1] if len(parts) > 1 else ""


def repeated(where: object, key: str) -> InputError:
    return InputError(f"{where}: the key '{key}' is there twice. Keep one.")


def parsed_rows[T](
    path: PathLike, parse: Callable[[str], T], keys: Container[str] | None = None
) -> Iterator[tuple[int, str, T]]:
    """Yield the rows, or only those of `keys`, with `parse` applied to each value."""
    for number, key, value in read_rows(path):
        if keys is None or key in keys:
            try:
                yield number, key, parse(value)
            except ValueError as error:
                raise InputError(f"{path}:{number}: {key}: {error}") from None


def read_parsed[T](
    path: PathLike, parse: Callable[[str], T], keys: Container[str] | None = None
) -> dict[str, T]:
    """Return a table's parsed values, sorted by key. A repeated key is an error."""
    table: dict[str, T] = {}
    for number, key, value in parsed_rows(path, parse, keys):
        if key in table:
            raise repeated(f"{path}:{number}", key)
        table[key] = value
    return {key: table[key] for key in sorted(table)}


def read_table(path: PathLike) -> dict[str, str]:
    return read_parsed(path, str)


def recording_path(scp: Path, name: str) -> Path:
    """Return the file that a `wav.scp` names, or its copy in `wav/` beside the table.

    The copy is preferred for a recording that slu wrote, whose name stands for its content.
    """
    if os.path.exists(name) and not _OWN_RECORDING.search(name):  # noqa: PTH110
        return Path(name)
    copy = scp.resolve().with_name("wav") / Path(name).name
    return copy if os.path.exists(copy) else Path(name)  # noqa: PTH110


def archive_path(scp: Path, name: str) -> Path:
    """Return the archive that an scp names, or its copy beside the table.

    The copy is preferred if the archive was written beside this scp, and they were copied together.
    """
    file, folder = Path(name), scp.resolve().parent
    copy, record = folder / file.name, folder / WRITTEN_FOR
    was_beside = record.is_file() and read_text(record) == f"{file.parent}\n"
    return copy if (was_beside or not file.exists()) and copy.exists() else file


def scp_words(value: str) -> list[str]:
    """Return the path of an scp's value, or the words of its command."""
    words = value[:-1].split() if value.endswith("|") else [value]
    return [word.strip("'\"") for word in words]


def named_files(scp: Path) -> dict[str, Path]:
    """Return the existing files that an scp's paths and commands name."""
    words = dict.fromkeys(word for value in read_table(scp).values() for word in scp_words(value))
    paths = {word: recording_path(scp, word) for word in words}
    return {word: path for word, path in paths.items() if os.path.isfile(path)}  # noqa: PTH113


def write_table(path: PathLike, table: Mapping[str, str]) -> None:
    """Write in `LC_ALL=C sort` order, which for UTF-8 is the order of code points."""
    rows = (f"{key} {table[key]}".strip() for key in sorted(table))
    write_lines(path, (row.replace("\r", " ").replace("\n", " ") for row in rows))
