"""Spoken language understanding that stays right when the recogniser is wrong."""

from __future__ import annotations

TYPE_CHECKING = False  # Every command imports this file, and `typing` is slow to import.
if TYPE_CHECKING:
    from slu.files import PathLike
    from slu.model import Model

__version__ = "0.1.0"


def load(directory: PathLike, device: str = "cpu") -> Model:
    """Open a packed model, such as a recipe's `exp/model`."""
    from slu.model import Model

    return Model(directory, device)
