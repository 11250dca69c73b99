"""Kaldi's text tables: one `key value` a line."""

from collections.abc import Callable, Iterator, Mapping

from slu.errors import InputError
from slu.files import PathLike, read_lines, write_lines


def read_rows(path: PathLike) -> Iterator[tuple[int, str, str]]:
    """Line number, key and value, in the file's order and unchecked."""
    for number, line in read_lines(path):
        key, *value = line.split(maxsplit=1)
        yield number, key, "".join(value)


def read_parsed[T](path: PathLike, parse: Callable[[str], T]) -> dict[str, T]:
    """A table with `parse` applied to each value, sorted by key."""
    table: dict[str, T] = {}
    for number, key, value in read_rows(path):
        if key in table:
            raise InputError(f"{path}:{number}: the key '{key}' is there twice. Keep one line.")
        try:
            table[key] = parse(value)
        except ValueError as error:
            raise InputError(f"{path}:{number}: {key}: {error}") from None
    return {key: table[key] for key in sorted(table)}


def read_table(path: PathLike) -> dict[str, str]:
    return read_parsed(path, str)


def write_table(path: PathLike, table: Mapping[str, str]) -> None:
    """Write in `LC_ALL=C sort` order, which for UTF-8 is the order of code points."""
    rows = (f"{key} {table[key]}".strip() for key in sorted(table))
    write_lines(path, (row.replace("\r", " ").replace("\n", " ") for row in rows))
