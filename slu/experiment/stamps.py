"""The record of what an output was made from, and of what it held when it was finished."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from slu.files import replacing

FILE = ".stamp.json"
# Recordings and huge files would take too long to read, so their size and time stand for them.
_AUDIO = (".wav", ".flac", ".sph", ".mp3", ".ogg")
_LARGEST_READ = 1 << 30


class Print(NamedTuple):
    size: int
    time: int
    digest: str


type Prints = dict[str, Print]


def _walk(directory: str) -> Iterator[str]:
    """Files, less logs, hidden ones, and other tasks' outputs that are nested here."""
    for entry in os.scandir(directory):
        if entry.name.startswith(".") or entry.name.endswith(".log"):
            continue
        path = Path(entry.path)
        if entry.is_symlink() and (path.parent / path.readlink()).with_name(FILE).exists():
            continue  # A link that a nested task made.
        if entry.is_file():
            yield entry.path
        elif entry.is_dir() and not (path / FILE).exists():
            yield from _walk(entry.path)


def digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:32]


def _print(path: str, known: Print | None) -> Print:
    status = Path(path).stat()
    size, time = status.st_size, status.st_mtime_ns
    if known and (known.size, known.time) == (size, time):
        return known
    if path.endswith(_AUDIO) or size > _LARGEST_READ:
        return Print(size, time, f"{size} {time}")
    return Print(size, time, digest(Path(path)))


def fingerprints(
    paths: Iterable[Path], known: Mapping[str, Print], rename: Callable[[str], str]
) -> Prints:
    """The print of each file at or under `paths`. One that `known` shows untouched is not read."""
    prints = {}
    for path in paths:
        for file in _walk(str(path)) if path.is_dir() else [str(path)] if path.exists() else []:
            name = rename(file)
            prints[name] = _print(file, known.get(name))
    return dict(sorted(prints.items()))


def contents(directory: Path, known: Mapping[str, Print]) -> Prints:
    return fingerprints([directory], known, lambda file: file.removeprefix(f"{directory}/"))


def differences(old: Prints, new: Prints) -> list[str]:
    names = sorted(old.keys() | new.keys())
    return [n for n in names if n not in old or n not in new or old[n].digest != new[n].digest]


class Stamp(msgspec.Struct):
    settings: dict[str, Any]
    inputs: dict[str, Print]
    outputs: dict[str, Print] = {}
    cpu_seconds: float = 0.0

    @classmethod
    def read(cls, directory: Path) -> "Stamp | None":
        path = directory / FILE
        return msgspec.json.decode(path.read_bytes(), type=cls) if path.exists() else None

    def write(self, directory: Path) -> None:
        with replacing(directory / FILE) as temporary:
            temporary.write_bytes(msgspec.json.encode(self))


def was_edited(directory: Path) -> bool:
    """Whether a directory holds anything that no task put there."""
    if not (directory / FILE).exists():
        return True
    for folder in (path.parent for path in directory.rglob(FILE)):
        stamp = Stamp.read(folder)
        if stamp and not folder.name.startswith("."):
            now = contents(folder, stamp.outputs)
            if now.keys() & set(differences(stamp.outputs, now)):
                return True
    return False
