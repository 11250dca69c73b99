"""Opening what Kaldi calls an rxfilename: a file, `-` or `command |`, gzipped or not."""

import gzip
import io
import re
import subprocess
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from glob import glob
from pathlib import Path
from typing import cast

from slu.errors import InputError
from slu.files import PathLike, note_input
from slu.kaldi.tables import scp_words


def _without_prefix(name: PathLike) -> PathLike:
    return re.sub(r"^ark(,\w+)*:", "", name).strip() if isinstance(name, str) else name


def stream_files(name: PathLike) -> list[PathLike]:
    """Return what a stream may be read from: its file, or the matches of a command's words."""
    name = _without_prefix(name)
    if not (isinstance(name, str) and name.endswith("|")):
        return [name]
    words = map(_without_prefix, scp_words(name))
    return [path for word in words for path in glob(str(word))]  # noqa: PTH207


@contextmanager
def open_stream(name: PathLike) -> Iterator[io.BufferedReader]:
    """Open a file or a Kaldi specifier for reading. A `Path` is always a file."""
    for path in stream_files(name):
        note_input(path)
    name, process = _without_prefix(name), None
    with ExitStack() as stack:
        if isinstance(name, str) and name.endswith("|"):
            command = ["bash", "-o", "pipefail", "-c", name[:-1]]
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            opened = process.stdout
        else:
            opened = sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))
        stream = cast(io.BufferedReader, opened)
        if stream.peek(1).startswith(b"\x1f"):
            stream = io.BufferedReader(gzip.GzipFile(fileobj=stream), 1 << 16)
        try:
            yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{name}: the gzip file is cut short or damaged: {error}.") from None
    if process and process.returncode:
        raise InputError(f"the command '{name}' failed with code {process.returncode}.")
