"""Scores for the phones that a recogniser confuses, and alignment under them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from slu.kernels import kernel

FILE = "confusions.json"
GAP = ""
_SMOOTHING = 20.0


class Confusions:
    """`scores[a, b]` is log P(b is recognised | a is spoken) - log P(b is recognised).

    Row and column 0 are the gap, and 1 is any phone that training never saw.
    """

    def __init__(self, counts: Iterable[tuple[str, str, float]]) -> None:
        self.counts = sorted(counts)
        phones = sorted({phone for row in self.counts for phone in row[:2]} - {GAP})
        self.ids = {GAP: 0} | {phone: number for number, phone in enumerate(phones, 2)}
        table = np.zeros((len(phones) + 2,) * 2)
        for reference, hypothesis, count in self.counts:
            table[self.ids[reference], self.ids[hypothesis]] += count
        marginal = (table.sum(axis=0) + 1) / (table.sum() + len(table))
        prior = 0.8 * np.eye(len(table)) + 0.2 * marginal
        table += _SMOOTHING * prior
        given = table / table.sum(axis=1, keepdims=True)
        given[0] = table[0] / table.sum()
        marginal[0] = 1
        self.scores = np.log(given / marginal).astype(np.float32)

    def number(self, phones: Iterable[str]) -> NDArray[np.int32]:
        return np.array([self.ids.get(phone, 1) for phone in phones], np.int32)

    def evidence(self, reference: NDArray[np.int32], hypothesis: NDArray[np.int32]) -> float:
        """Return the log-likelihood ratio of the best alignment."""
        return float(_align(self.scores, reference, hypothesis))


@kernel
def _align(
    scores: NDArray[np.float32], reference: NDArray[np.int32], hypothesis: NDArray[np.int32]
) -> float:
    row = np.zeros(len(hypothesis) + 1)
    for j, phone in enumerate(hypothesis):
        row[j + 1] = row[j] + scores[0, phone]
    for one in reference:
        diagonal, row[0] = row[0], row[0] + scores[one, 0]
        for j, other in enumerate(hypothesis):
            best = max(diagonal + scores[one, other], row[j] + scores[0, other])
            diagonal, row[j + 1] = row[j + 1], max(best, row[j + 1] + scores[one, 0])
    return float(row[-1])
