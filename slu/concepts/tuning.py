"""Choosing the scales and penalties on held-out data."""

from collections.abc import Callable, Iterable, Sequence

import msgspec

from slu.concepts.settings import Scales
from slu.domain.items import Item
from slu.domain.parse import ScoredItem
from slu.scoring.tuning import coordinate_ascent

_STEPS = (1.0, 0.4)
# Pulls towards the start, so that a parameter which the data says nothing of stays there.
_RIDGE = 0.25
_ALL = "all"
_UNITS = {"rarity_bonus": 0.3}


def brier_score(
    found: Iterable[Sequence[ScoredItem]], references: Iterable[Sequence[Item]]
) -> float:
    """Return the confidences' squared error. Unlike F1 it is smooth, so a small set will do."""
    return sum(
        len(set(reference))
        + sum(p * (p - 2 * (item in reference)) for item, _, p, _ in scored_items)
        for scored_items, reference in zip(found, references, strict=True)
    )


def tune_scales(errors: Callable[[Scales], float], start: Scales) -> Scales:
    """Minimise a count of errors, by steps in the penalties and in the scales' logarithms."""
    origin = msgspec.structs.asdict(start)

    def moved(offsets: dict[str, float]) -> Scales:
        values = {
            name: value * 2 ** (offsets[name] + offsets[_ALL])
            if name.endswith("scale")
            else value + offsets[name] * _UNITS.get(name, 1)
            for name, value in origin.items()
        }
        return Scales(**{name: round(value, 3) for name, value in values.items()})

    known: dict[Scales, float] = {}

    def objective(offsets: dict[str, float]) -> float:
        if (scales := moved(offsets)) not in known:
            known[scales] = errors(scales)
        return -known[scales] - _RIDGE * sum(offset**2 for offset in offsets.values())

    offsets = dict.fromkeys([_ALL, *origin], 0.0)
    for step in _STEPS:
        grid = {name: [at - step, at, at + step] for name, at in offsets.items()}
        offsets = coordinate_ascent(objective, offsets, grid)
    return moved(offsets)
