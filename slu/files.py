"""Text files in and out. Everything is UTF-8, and nothing half written looks finished."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from slu.errors import InputError

type PathLike = str | os.PathLike[str]


def decode(data: bytes, where: PathLike, first_line: int = 1) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        raise InputError(
            f"{where}:{line}: this is not UTF-8 text. Convert the file, for example with iconv."
        ) from None


def _open(path: PathLike) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb")


def _pieces(stream: BinaryIO, where: PathLike) -> Iterator[tuple[int, str]]:
    """Runs of whole lines with Unix ends, each with the number of its first."""
    number = 1
    while data := stream.read(1 << 20) + stream.readline():
        text = decode(data, where, number).replace("\r\n", "\n").replace("\r", "\n")
        if "\0" in text:
            raise InputError(
                f"{where}: this is not UTF-8 text (it holds NUL bytes). Convert the file."
            )
        yield number, text
        number += text.count("\n")


def read_text(path: PathLike) -> str:
    """The text of a file, or of standard input for `-`."""
    with _open(path) as stream:
        return "".join(text for _, text in _pieces(stream, path))


def stream_lines(stream: BinaryIO, where: PathLike) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, stripped, with its number."""
    for first, text in _pieces(stream, where):
        for number, line in enumerate(text.split("\n"), first):
            if stripped := line.strip():
                yield number, stripped


def read_lines(path: PathLike) -> Iterator[tuple[int, str]]:
    with _open(path) as stream:
        yield from stream_lines(stream, path)


def read_json(path: PathLike) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: this is not JSON: {error.msg}.") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A temporary name that becomes `path` when the block ends well."""
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        yield temporary
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def write_lines(path: PathLike, lines: Iterable[str]) -> None:
    """Write to a file, atomically, or to standard output for `-`."""
    ended = (f"{line}\n" for line in lines)
    if path == "-":
        sys.stdout.writelines(ended)
        return
    if Path(path).is_char_device() or Path(path).is_fifo():
        Path(path).write_text("".join(ended), encoding="utf-8")
        return
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8") as stream:
        stream.writelines(ended)


def write_json(path: PathLike, value: object, compact: bool = False) -> None:
    write_lines(path, [json.dumps(value, ensure_ascii=False, indent=None if compact else 1)])
