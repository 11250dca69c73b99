"""Which file of a folder holds which set."""

import re
from collections.abc import Collection
from pathlib import Path

from slu.errors import InputError

SET_NAMES = {
    "train": "train",
    "training": "train",
    "valid": "valid",
    "validation": "valid",
    "val": "valid",
    "dev": "dev",
    "devel": "dev",
    "development": "dev",
    "eval": "dev",
    "test": "test",
}


def find_sets(root: Path, suffixes: Collection[str]) -> dict[str, Path]:
    """One file is the training set. In a folder, a word of each file's name tells its set."""
    if root.is_file():
        return {"train": root}
    found: dict[str, Path] = {}
    for path in sorted(root.iterdir()):
        names = {SET_NAMES.get(word) for word in re.findall("[a-z]+", path.stem.lower())} - {None}
        if path.suffix.lower() in suffixes and len(names) == 1 and not path.name.startswith("."):
            name = str(names.pop())
            if found.setdefault(name, path) != path:
                raise InputError(f"both {found[name]} and {path} look like the {name} set.")
    if "train" not in found:
        raise InputError(f"{root} has no training file, such as train{next(iter(suffixes))}.")
    return found
