"""Opening what Kaldi calls an rxfilename: a file, `-` or `command |`, gzipped or not."""

import gzip
import io
import re
import subprocess
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import cast

from slu.errors import InputError
from slu.files import PathLike


@contextmanager
def open_stream(name: PathLike) -> Iterator[io.BufferedReader]:
    """Only a string can be a specifier: a `Path` is always a file."""
    process = None
    with ExitStack() as stack:
        if isinstance(name, str):
            name = re.sub(r"^ark(,\w+)*:", "", name).strip()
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
