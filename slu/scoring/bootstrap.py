"""Confidence intervals and paired tests, by resampling utterances."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from slu.scoring.semantic import Counts, scores

RESAMPLES = 1000

type Samples = dict[str, NDArray[np.float64]]


def resample(runs: Sequence[Sequence[Counts]]) -> Samples:
    """Return each score on each resample of the utterances, averaged over runs (seeds).

    The draws depend on the number of utterances alone, so two systems' samples are paired.
    """
    counts = np.array(runs, np.float64)
    size = counts.shape[1]
    random = np.random.default_rng(0)
    draws = (
        np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES)
    )
    totals = np.stack([draw.astype(np.float64) @ counts for draw in draws])
    found = scores(Counts(*totals.transpose(2, 0, 1)))
    return {name: values.mean(axis=1) for name, values in found.items()}


def interval(samples: NDArray[np.float64]) -> tuple[float, float]:
    """Return the interval that holds the central 95% of the samples."""
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)


def p_value(differences: NDArray[np.float64]) -> float:
    """Return the two-sided p-value of the hypothesis that paired samples do not differ."""
    rarer = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return min(1.0, 2 * (rarer + 1) / (len(differences) + 1))
