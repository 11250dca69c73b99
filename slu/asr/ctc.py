"""CTC prefix scores (Graves, 2008; Watanabe et al., 2017, algorithm 2)."""

import numpy as np

from slu.kernels import kernel


@kernel
def _extend(
    emitted: np.ndarray, blanks: np.ndarray, entering: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each prefix's probability at each frame of ending in its last unit, or in blank."""
    in_unit = np.zeros(entering.shape)
    in_blank = np.zeros(entering.shape)
    for row in range(len(entering)):
        for t in range(len(blanks)):
            in_unit[row, t + 1] = (in_unit[row, t] + entering[row, t]) * emitted[row, t]
            in_blank[row, t + 1] = (in_unit[row, t] + in_blank[row, t]) * blanks[t]
    return in_unit, in_blank


class CtcScorer:
    """A CTC prefix scorer. It scales probabilities, so that a step is one matrix product."""

    def __init__(self, log_probs: np.ndarray, blank: int, end: int) -> None:
        self._probs = np.exp(log_probs.astype(np.float64))
        self._blank, self._end = blank, end
        self._blanks = np.ascontiguousarray(self._probs[:, blank])
        # Both are relative to the probability of the prefix.
        self._in_blank = np.cumprod(np.append(1.0, self._blanks))[None]
        self._in_unit = np.zeros_like(self._in_blank)
        self._last = np.array([blank])
        self._next = np.ones(0)

    def score(self) -> np.ndarray:
        either = self._in_unit + self._in_blank
        self._next = either[:, :-1] @ self._probs
        repeats = (self._in_blank[:, :-1] * self._probs.T[self._last]).sum(axis=1)
        self._next[np.arange(len(either)), self._last] = repeats
        # However unlikely an end is, the search must be able to reach one.
        self._next[:, self._end] = np.maximum(either[:, -1], 1e-300)
        self._next[:, self._blank] = 0
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self._next))

    def advance(self, parents: np.ndarray, units: np.ndarray) -> None:
        differs = units != self._last[parents]
        entering = self._in_blank[parents] + self._in_unit[parents] * differs[:, None]
        entering /= self._next[parents, units][:, None]
        self._in_unit, self._in_blank = _extend(self._probs.T[units], self._blanks, entering)
        self._last = units
