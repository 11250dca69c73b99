"""Finding each set's file in a corpus's folder."""

import logging
import re
from collections.abc import Collection
from pathlib import Path

from slu.errors import InputError

log = logging.getLogger(__name__)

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
    "evaluation": "dev",
    "test": "test",
    "testing": "test",
    "tests": "test",
}


def set_in_name(path: Path) -> str | None:
    """Return the one set that the words of a file's name stand for."""
    names = {
        SET_NAMES[word] for word in re.findall("[a-z]+", path.stem.lower()) if word in SET_NAMES
    }
    return names.pop() if len(names) == 1 else None


def find_sets(root: Path, suffixes: Collection[str]) -> dict[str, Path]:
    """Return each set's file. In a folder, a word of a file's name tells its set.

    A lone file is the training set, unless it is named `test`.
    """
    if root.is_file():
        return {"test" if SET_NAMES.get(root.stem.lower()) == "test" else "train": root}
    found: dict[str, Path] = {}
    for path in sorted(root.iterdir()):
        name = set_in_name(path)
        if not name or path.suffix.lower() not in suffixes or path.name.startswith("."):
            continue
        if found.setdefault(name, path) != path:
            raise InputError(f"both {found[name]} and {path} look like the {name} set.")
    if "train" not in found and list(found) != ["test"]:
        raise InputError(f"{root} has no training file, such as train{next(iter(suffixes))}.")
    kinds = {path.suffix.lower() for path in found.values()} - {".txt"}
    for path in sorted(root.iterdir()):
        if path.suffix.lower() in kinds and path not in found.values() and path.name[0] != ".":
            log.warning("%s is not read, as its name has none of train, valid, dev and test", path)
    return found
