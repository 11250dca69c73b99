"""A step's description, and the stamp that records how its output was made."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from slu.experiment.fingerprints import (
    STAMP,
    Fingerprint,
    contents,
    differences,
    is_incidental,
    is_output,
    walk_output,
)
from slu.files import replacing

# Words of a command that are filled in when it runs. The device does not make a result stale.
OUT = "{out}"
DEVICE = "{device}"


class Step(msgspec.Struct, omit_defaults=True):
    """One command that makes one directory. `slu step --help` explains the fields."""

    output: str
    command: list[str]
    inputs: list[str] = []
    optional: list[str] = []
    recordings: list[str] = []
    settings: list[str] = []
    keys: list[str] = []
    version: int = 1
    training: bool = False
    keep: bool = False
    shared: bool = False
    pinned: bool = False
    links: list[str] = []

    @property
    def directory(self) -> Path:
        return Path(self.output)

    def map_paths(self, change: Callable[[str], str]) -> "Step":
        names = ("command", "inputs", "optional", "recordings", "settings")
        changed = {name: list(map(change, getattr(self, name))) for name in names}
        return msgspec.structs.replace(self, **changed)


def _path_roots() -> list[tuple[str, str]]:
    """Name the directories that may move between runs."""
    return [
        (f"${name}/", f"{root}/")
        for name in ("SLU_RECIPE", "SLU_ROOT")
        if (root := os.environ.get(name))
    ]


def portable(word: str) -> str:
    """Write a path in the recipe or the installation so that it holds when either is moved."""
    roots = _path_roots() if word.startswith("/") else []
    return next((name + word[len(root) :] for name, root in roots if word.startswith(root)), word)


def located(word: str) -> str:
    """Undo `portable`."""
    roots = _path_roots() if word.startswith("$") else []
    return next((root + word[len(name) :] for name, root in roots if word.startswith(name)), word)


class Stamp(msgspec.Struct):
    """`discovered` are files that the command turned out to read. `run` tells runs apart."""

    settings: dict[str, Any]
    inputs: dict[str, Fingerprint]
    outputs: dict[str, Fingerprint] = {}
    cpu_seconds: float = 0.0
    step: Step | None = None
    discovered: list[str] = []
    stage: int = 0
    run: str = ""
    warnings: int = 0
    first_warning: str = ""

    @classmethod
    def read(cls, directory: Path) -> "Stamp | None":
        path = directory / STAMP
        return msgspec.json.decode(path.read_bytes(), type=cls) if path.exists() else None

    def write(self, directory: Path) -> None:
        with replacing(directory / STAMP) as temporary:
            temporary.write_bytes(msgspec.json.encode(self))

    def changes(self, new: "Stamp") -> list[str]:
        """Name the settings and inputs that differ."""
        names = sorted(self.settings.keys() | new.settings.keys())
        changed = [name for name in names if self.settings.get(name) != new.settings.get(name)]
        return changed + [located(name) for name in differences(self.inputs, new.inputs)]

    def lost(self, directory: Path) -> list[str]:
        """Name the files of the output that are gone."""
        needed = (name for name in self.outputs if not is_incidental(name))
        return [name for name in needed if not os.path.lexists(f"{directory}/{name}")]


def entry_of(name: str) -> str:
    """Return the file or folder at the top of an output that holds the file `name`."""
    return name.partition("/")[0]


def edits(directory: Path, with_nested: bool = True) -> list[str]:
    """Name everything in a directory that no step wrote, or that has been changed since."""
    if not directory.is_dir() or directory.is_symlink():
        return [directory.name] if os.path.lexists(directory) else []
    written = stamp.outputs if (stamp := Stamp.read(directory)) else {}
    now = contents(directory, written)
    found = [name for name in differences(written, now) if name in now]
    for nested in walk_output(directory) if with_nested else ():
        if nested.is_dir() and not nested.is_symlink():
            found += [f"{nested.relative_to(directory)}/{name}" for name in edits(nested)]
    return found


def upstream(paths: Iterable[str]) -> Iterator[tuple[Path, Stamp]]:
    """List the outputs that hold these paths, and all the outputs that those were made from."""
    pending, seen = [Path(path) for path in paths], set[Path]()
    while pending:
        path = pending.pop()
        for directory in (path, *path.parents):
            if directory in seen:
                break
            seen.add(directory)
            if is_output(directory) and (stamp := Stamp.read(directory)):
                yield directory, stamp
                used = [*stamp.step.inputs, *stamp.step.optional] if stamp.step else []
                pending += (Path(located(each)) for each in used)
                break
