"""Choosing a few thresholds and scales on held-out data."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

_ROUNDS = 2


def coordinate_ascent(
    objective: Callable[[dict[str, float]], float],
    start: Mapping[str, float],
    grid: Mapping[str, Sequence[float]],
) -> dict[str, float]:
    """Maximise over each parameter's grid in turn. Ties go to the value nearest the start."""
    measure = cache(lambda point: objective(dict(point)))
    best = dict(start)
    for _ in range(_ROUNDS):
        for name, values in grid.items():
            ranked = [
                (measure(tuple((best | {name: value}).items())), -abs(value - start[name]), value)
                for value in values
            ]
            best[name] = max(ranked)[2]
    return best
