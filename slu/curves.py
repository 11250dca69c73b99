"""Training curves for TensorBoard."""

import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

FOLDER = "tensorboard"


def write_curves(directory: Path, points: Iterable[Mapping[str, float]]) -> None:
    """Write the figures of steps 1, 2 and so on, in the place of any that were written before."""
    from tensorboard.summary import Writer

    shutil.rmtree(directory / FOLDER, ignore_errors=True)
    writer = Writer(str(directory / FOLDER))
    for step, figures in enumerate(points, 1):
        for name, value in figures.items():
            writer.add_scalar(name, value, step)
    writer.close()
