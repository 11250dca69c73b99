"""Reading and writing UTF-8 text files. Writes are atomic, and can be kept off the inputs."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path
from stat import S_ISREG
from typing import Any, BinaryIO

from slu.errors import InputError

type PathLike = str | os.PathLike[str]

# While a step runs a script, this variable names a file that lists every text file that slu reads.
READS = "SLU_READS"

# Inside `inputs_protected`: the device and inode of each file that has been read.
_inputs: ContextVar[set[tuple[int, int]] | None] = ContextVar("inputs", default=None)


def _identity(path: PathLike) -> tuple[int, int] | None:
    """Return what all names of one regular file share. `-` is standard input."""
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if path == "-" else Path(path).stat()
        if S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


@contextmanager
def inputs_protected() -> Iterator[None]:
    """Refuse, within a block or a decorated function, to replace any file that it has read."""
    token = _inputs.set(set())
    try:
        yield
    finally:
        _inputs.reset(token)


def note_input(path: PathLike) -> None:
    """Count a file as read, for `inputs_protected` and `READS`. This module's readers call it."""
    if (inputs := _inputs.get()) is not None and (identity := _identity(path)):
        inputs.add(identity)
    if READS in os.environ:
        with Path(os.environ[READS]).open("ab") as reads:
            reads.write(os.fsencode(Path(path).absolute()) + b"\0")


def _require_no_input(path: Path) -> None:
    if (inputs := _inputs.get()) and _identity(path) in inputs:
        raise InputError(f"{path} is an input, and would be overwritten. Name another output.")


def decode(data: bytes, where: PathLike, first_line: int = 1) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        raise InputError(
            f"{where}:{line}: this is not UTF-8 text. Convert the file, for example with iconv."
        ) from None


def _open(path: PathLike) -> AbstractContextManager[BinaryIO]:
    note_input(path)
    return nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb")


def _pieces(stream: BinaryIO, where: PathLike) -> Iterator[tuple[int, str]]:
    """Yield blocks of whole lines with Unix line ends, each with its first line's number."""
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
    """Return the text of a file, or of standard input for `-`."""
    with _open(path) as stream:
        return "".join(text for _, text in _pieces(stream, path))


def stream_lines(stream: BinaryIO, where: PathLike) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, stripped, with its number."""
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
    """Yield a temporary path, which is renamed to `path` if the block succeeds."""
    _require_no_input(Path(path))
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        yield temporary
        _require_no_input(Path(path))  # The block may have read it.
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
