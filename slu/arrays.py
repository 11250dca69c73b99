"""Named arrays in a safetensors file, which can hold no code."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from slu.errors import InputError
from slu.files import note_input, replacing

type Arrays = dict[str, NDArray[Any]]


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged, or of another model. Copy the model again.")


def write_arrays(path: Path, arrays: Arrays) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(save(arrays))


def read_arrays(path: Path, kinds: Mapping[str, tuple[type[np.generic], int]]) -> Arrays:
    """Read the arrays. `kinds` gives the type and number of dimensions that each must have."""
    note_input(path)
    try:
        arrays = load(path.read_bytes())
    except (KeyError, SafetensorError):
        raise damaged(path) from None
    if {name: (each.dtype.type, each.ndim) for name, each in arrays.items()} != kinds:
        raise damaged(path)
    return arrays
