"""Kaldi's binary archives of matrices and vectors. The only importer of kaldiio."""

import struct
from collections.abc import Iterable, Mapping
from functools import cache, partial
from pathlib import Path

import numpy as np
from kaldiio import matio

from slu.errors import InputError
from slu.files import write_lines
from slu.kaldi.spool import View
from slu.kaldi.tables import WRITTEN_FOR, archive_path, read_parsed, write_table


def _parse_place(text: str) -> tuple[str, int]:
    file, _, offset = text.rpartition(":")
    if not file or not offset.isdecimal():
        raise InputError(f"expected file.ark:offset, and not '{text}'.")
    return file, int(offset)


class Archive(View[np.ndarray]):
    """The arrays that an scp file lists, each read when it is asked for."""

    def __init__(self, scp: Path) -> None:
        self._scp = scp
        self.index = self._places = read_parsed(scp, _parse_place)
        self._path = cache(partial(archive_path, scp))

    def place(self, key: str) -> tuple[Path, int]:
        """Return the archive and the offset. A directory that was copied gives its own archive."""
        name, offset = self._places[key]
        return self._path(name), offset

    def __getitem__(self, key: str) -> np.ndarray:
        file, offset = self.place(key)
        with file.open("rb") as stream:
            stream.seek(offset)
            try:
                # kaldiio's general readers unpickle any entry that asks them to.
                is_binary = stream.peek(2)[:2] == b"\0B"
                array = matio.read_matrix_or_vector(stream) if is_binary else None
                stream.seek(offset + 2)
                kind, _, length = struct.unpack("<3sci", stream.read(8))
                if array is None or (kind in (b"FV ", b"DV ") and len(array) != length):
                    raise ValueError
            except (AssertionError, MemoryError, OverflowError, ValueError, struct.error):
                raise InputError(
                    f"{self._scp}: {key}: {file} has no whole binary matrix or vector at byte "
                    f"{offset}. Make the archive again."
                ) from None
        return np.array(array, dtype=np.float32)


def read_vectors(scp: Path) -> Mapping[str, np.ndarray]:
    """Return an scp's vectors or matrices by key, as float32."""
    return Archive(scp)


def write_archive(
    ark: Path, arrays: Iterable[tuple[str, np.ndarray]], destination: Path | None = None
) -> None:
    """Write `ark` and the scp beside it. They will be moved to the directory `destination`."""
    ark.parent.mkdir(parents=True, exist_ok=True)
    name = (destination or ark.parent).absolute() / ark.name
    places = {}
    with ark.open("wb") as stream:
        for key, array in arrays:
            stream.write(f"{key} ".encode())
            places[key] = f"{name}:{stream.tell()}"
            matio.write_array(stream, array)
    write_lines(ark.with_name(WRITTEN_FOR), [str(name.parent)])
    write_table(ark.with_suffix(".scp"), places)
