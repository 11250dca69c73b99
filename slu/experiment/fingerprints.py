"""Fingerprints of files, which tell whether their content has changed."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

STAMP = ".stamp.json"
LOG = "task.log"
# What lies in an output without being part of it: our records, the working files of steps whose
# outputs are nested there, and the index of the value lists, which is rebuilt when needed.
_BOOKKEEPING = re.compile(r"\.stamp\.json|task\.log|\.index|\..+\.(lock|partial|trash)")
_AUDIO = (".wav", ".flac", ".sph", ".mp3", ".ogg")


class Fingerprint(NamedTuple):
    """A file's digest, and the status that it had then. No program can set `changed` back."""

    size: int
    modified: int
    digest: str
    changed: int = 0


type Fingerprints = dict[str, Fingerprint]


def digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:32]


@lru_cache(maxsize=1 << 12)
def _cached_digest(path: str, *status: int) -> str:
    return digest(Path(path))


def fingerprint(path: str, known: Fingerprint | None, read_audio: bool = False) -> Fingerprint:
    """Return the file's fingerprint. It is not read if `known` shows that it is untouched.

    A corpus's recordings would take too long to read, so by default their status stands for them.
    """
    status = os.stat(path)  # noqa: PTH116
    size, modified, changed = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    if known and (known.size, known.modified, known.changed) == (size, modified, changed):
        return known
    if path.endswith(_AUDIO) and not read_audio:
        return Fingerprint(size, modified, f"{size} {modified} {changed}", changed)
    return Fingerprint(size, modified, _cached_digest(path, status.st_ino, size, changed), changed)


def is_output(path: Path) -> bool:
    """Tell whether a step made this directory."""
    return (path / STAMP).exists()


def is_incidental(name: str) -> bool:
    """Tell whether a relative path is a log or hidden. No result depends on such a file."""
    return name.startswith(".") or "/." in name or name.endswith(".log") or "tfevents" in name


def input_files(path: Path, with_outputs: bool) -> Iterator[str]:
    """List the files at or under `path`. Steps' outputs under it count only `with_outputs`."""
    if not path.is_dir():
        yield from [str(path)] if path.exists() else []
        return
    for entry in os.scandir(path):
        if is_incidental(entry.name):
            continue
        if entry.is_file():
            yield entry.path
        elif entry.is_dir():
            is_nested = is_output(Path(entry.path))
            if with_outputs or not is_nested:
                yield from input_files(Path(entry.path), with_outputs and not is_nested)


def walk_output(directory: Path) -> Iterator[Path]:
    """List an output's files and links, and the other steps' outputs that are nested in it."""
    for entry in os.scandir(directory):
        path = Path(entry.path)
        if _BOOKKEEPING.fullmatch(entry.name):
            continue
        if entry.is_symlink():
            is_steps_link = path.readlink().parts[1:] == (path.name,) and is_output(
                path.parent / path.readlink().parent
            )
            yield from [] if is_steps_link else [path]
        elif entry.is_dir() and not is_output(path):
            yield from walk_output(path)
        else:
            yield path


def contents(directory: Path, known: Mapping[str, Fingerprint]) -> Fingerprints:
    """Return the fingerprint of each file and link of an output, by its relative path."""
    found = {}
    for path in walk_output(directory):
        name = str(path.relative_to(directory))
        if path.is_symlink():
            found[name] = Fingerprint(0, 0, f"-> {path.readlink()}")
        elif path.is_file():
            found[name] = fingerprint(str(path), known.get(name), read_audio=True)
    return dict(sorted(found.items()))


def differences(old: Fingerprints, new: Fingerprints) -> list[str]:
    names = sorted(old.keys() | new.keys())
    return [n for n in names if n not in old or n not in new or old[n].digest != new[n].digest]


def some(names: Iterable[str]) -> str:
    """Join the first few names, and count the rest."""
    first, *rest = listed = list(names)
    return ", ".join([first, *rest[:2]]) + f" and {len(listed) - 3} more" * (len(listed) > 3)
