"""Which candidates compete with each other, and how each stands against its rivals."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from slu.linking.candidates import Candidate

RIVALRY = ("own", "overlapping", "same_label", "same_value", "same_kind", "others", "apart")


def rival_pairs(each: Sequence[Candidate]) -> NDArray[np.bool_]:
    """Which candidates compete: for the same words, label or value, or as items without a slot."""
    ids: dict[object, int] = {}
    label = np.array([ids.setdefault(c.item[:2], len(ids)) for c in each])
    value = np.array([ids.setdefault(c.item.value, len(ids)) for c in each])
    valued = np.array([c.item.value is not None for c in each], np.bool_)
    slotless = np.array([c.item.slot is None for c in each], np.bool_)
    overlapping, decided = np.zeros((2, len(each), len(each)), np.bool_)
    for path in sorted({path for c in each for path in c.mentions}):
        start, end = np.array(
            [c.mentions[path][1:3] if path in c.mentions else (0, 0) for c in each]
        ).T
        overlapping |= (start[:, None] < end) & (start < end[:, None]) & ~decided
        decided |= (end[:, None] > 0) & (end > 0)
    pairs = np.stack(
        [
            overlapping,
            label[:, None] == label,
            (value[:, None] == value) & valued,
            slotless[:, None] & slotless,
        ]
    )
    others: NDArray[np.bool_] = pairs & ~np.eye(len(each), dtype=np.bool_)
    return others


def rivalry(pairs: NDArray[np.bool_], probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
    """`RIVALRY`: each candidate's first estimate, and its lead over each kind of rival."""
    strongest = (pairs * probabilities).max(axis=2, initial=0)
    apart = (~pairs.any(axis=0) * probabilities).sum(axis=1) - probabilities
    return np.column_stack(
        [probabilities, *(probabilities - strongest), probabilities.sum() - probabilities, apart]
    )
