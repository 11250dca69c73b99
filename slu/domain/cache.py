"""Arrays that are slow to build, kept beside the ontology and memory-mapped."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from slu.arrays import Arrays
from slu.errors import InputError

FOLDER = ".index"
# Raise it when tokens, pronunciations or the arrays' layout change.
_VERSION = 2


def cached(folder: Path | None, sources: Iterable[str], build: Callable[[], Arrays]) -> Arrays:
    """Return the arrays of `build`, read-only, cached under a hash of their `sources`."""
    if folder:
        folder /= hashlib.sha256("\n".join([str(_VERSION), *sources]).encode()).hexdigest()[:24]
    if folder and folder.is_dir():
        try:
            return {path.stem: np.asarray(np.load(path, "r")) for path in folder.glob("*.npy")}
        except (ValueError, EOFError):
            raise InputError(f"the index {folder} is damaged. Delete it.") from None
    arrays = build()
    for array in arrays.values():
        array.setflags(write=False)
    if folder:
        temporary = folder.with_suffix(f".{os.getpid()}")
        # The place may be read-only, or another job may have been first.
        with suppress(OSError):
            temporary.mkdir(parents=True)
            for name, array in arrays.items():
                np.save(temporary / f"{name}.npy", array)
            temporary.rename(folder)
        shutil.rmtree(temporary, ignore_errors=True)
    return arrays
