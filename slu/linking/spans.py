"""Span features from a tagger's marginals. Label `k` has the tags `2k + 1` and `2k + 2`."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from slu.kernels import kernel
from slu.tagging.ensemble import Path

type Floats = NDArray[np.float32]

FEATURES = (
    "span",
    "inside",
    "begins",
    "continues",
    "tagged",
    "least_tagged",
    "tagged_before",
    "tagged_after",
)


def begun(paths: Iterable[Path], labels: int) -> NDArray[np.float64]:
    """Return the expected number of spans of each label."""
    found = np.zeros(labels)
    for path in paths:
        if path.prediction:
            found += path.probability * path.prediction.marginals[:, 1::2].sum(axis=0)
    return found


@kernel
def likely_spans(marginals: Floats, floor: float) -> list[tuple[int, int, int]]:
    """Return each (start, end, label) whose tags and ending are all likelier than `floor`."""
    steps, tags = marginals.shape
    found = [(0, 0, 0) for _ in range(0)]
    for label in range(tags // 2):
        for start in range(steps):
            least = marginals[start, 2 * label + 1]
            for end in range(start + 1, steps + 1):
                if least < floor:
                    break
                onward = marginals[end, 2 * label + 2] if end < steps else 0.0
                if least * (1 - onward) >= floor:
                    found.append((start, end, label))
                least = min(least, onward)
    return found


@kernel
def describe(marginals: Floats, places: NDArray[np.int64]) -> Floats:
    """Return the `FEATURES` for each (start, end) of `places` and each label."""
    steps, tags = marginals.shape
    found = np.zeros((len(places), tags // 2, len(FEATURES)), np.float32)
    for row, (start, end) in enumerate(places):
        outside, peak = 0.0, 0.0
        for t in range(start, end):
            outside, peak = outside + marginals[t, 0], max(peak, marginals[t, 0])
        found[row, :, 4], found[row, :, 5] = 1 - outside / (end - start), 1 - peak
        found[row, :, 6] = 1 - marginals[start - 1, 0] if start else -1
        found[row, :, 7] = 1 - marginals[end, 0] if end < steps else -1
        for label in range(tags // 2):
            begin, inside = 2 * label + 1, 2 * label + 2
            least, mass = marginals[start, begin], 0.0
            for t in range(start, end):
                mass += marginals[t, begin] + marginals[t, inside]
                if t > start:
                    least = min(least, marginals[t, inside])
            onward = marginals[end, inside] if end < steps else 0.0
            found[row, label, 0], found[row, label, 1] = least * (1 - onward), mass / (end - start)
            found[row, label, 2], found[row, label, 3] = marginals[start, begin], onward
    return found
