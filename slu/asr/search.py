"""Beam search over a recogniser's units, with all hypotheses of a step scored at once.

It is ESPnet's joint CTC and attention search (Watanabe et al., 2017), for any set of scorers.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

# As in ESPnet, CTC sees only this many beams' worth of each hypothesis's best units, and
# its end.
_PRE_BEAM = 1.5
# The bias is written in Python, so it sees only this many beams' worth of all extensions.
_BIAS_BEAM = 10
_MARGIN = 15.0


class Scorer(Protocol):
    """A model that scores extensions of a beam, which starts as one empty hypothesis."""

    def score(self) -> np.ndarray:
        """Return log scores, with a row for each hypothesis and a column for each unit."""

    def advance(self, parents: np.ndarray, units: np.ndarray) -> None:
        """Make the new beam by extending each of `parents` with its unit."""


class Limit(NamedTuple):
    """The most units that a hypothesis can have, and the characters at which it must end."""

    units: int
    characters: float = math.inf


class Scored(NamedTuple):
    """A hypothesis with its weighted score, and in `parts` each scorer's unweighted one."""

    text: str
    score: float
    parts: Mapping[str, float]

    def plus(self, name: str, part: float, weight: float) -> "Scored":
        return Scored(self.text, self.score + weight * part, {**self.parts, name: part})


def _best(scores: np.ndarray, count: int) -> np.ndarray:
    """Return the indices of the highest finite scores, best first."""
    indices = np.flatnonzero(scores > -np.inf)
    if len(indices) > count:
        indices = indices[np.argpartition(-scores[indices], count)[:count]]
    return indices[np.argsort(-scores[indices], kind="stable")]


class Search(NamedTuple):
    """A beam search. `bias` scores a partial or ended text, and `tidy` normalises one."""

    spellings: Sequence[bytes]
    end: int
    beam: int
    nbest: int
    tidy: Callable[[str], str]
    bias: Callable[[str, bool], float] | None = None

    def run(
        self, scorers: Mapping[str, Scorer], weights: Mapping[str, float], limit: Limit
    ) -> list[Scored]:
        """Return the best distinct texts, best first."""
        texts, totals = [b""], np.zeros(1)
        parts = {name: np.zeros(1) for name in [*scorers, "length"]}
        ended: dict[str, Scored] = {}
        for step in range(limit.units + 1):
            rows = {name: scorer.score() for name, scorer in scorers.items()}
            gains = self._combine(rows, weights)
            for row, text in enumerate(texts):
                if step == limit.units or len(text.decode(errors="ignore")) >= limit.characters:
                    gains[row, np.arange(gains.shape[1]) != self.end] = -np.inf
            # No extension that is this far behind its own best rival can be kept.
            gains[gains < gains.max(axis=1, keepdims=True) - 2 * _MARGIN] = -np.inf
            flat = (gains + totals[:, None].astype(gains.dtype)).ravel()
            indices = _best(flat, self.beam * (_BIAS_BEAM if self.bias else 2))
            parents, units = np.divmod(indices, gains.shape[1])
            totals = totals[parents] + gains[parents, units] + weights.get("length", 0)
            parts = {
                name: part[parents] + (rows[name][parents, units] if name in rows else 1)
                for name, part in parts.items()
            }
            texts = [texts[p] + self.spellings[u] for p, u in zip(parents, units, strict=True)]
            running, scores = self._prune(texts, units, totals, parts, weights, ended)
            best = sorted((each.score for each in ended.values()), reverse=True)[: self.nbest]
            floor = max([best[0] - _MARGIN, *best[self.nbest - 1 :]]) if best else -np.inf
            if not running or scores[running[0]] < floor:
                break
            for scorer in scorers.values():
                scorer.advance(parents[running], units[running])
            texts, totals = [texts[row] for row in running], totals[running]
            parts = {name: part[running] for name, part in parts.items()}
        return sorted(ended.values(), key=lambda each: -each.score)[: self.nbest]

    def _combine(self, rows: Mapping[str, np.ndarray], weights: Mapping[str, float]) -> np.ndarray:
        gains: np.ndarray = np.zeros_like(next(iter(rows.values())))
        for name in rows:
            if name != "ctc":
                gains += weights[name] * rows[name]
        if "ctc" in rows:
            kept = int(_PRE_BEAM * self.beam)
            if "decoder" in rows and not self.bias and kept < gains.shape[1]:
                is_out = gains < np.partition(gains, -kept)[:, -kept, None]
                is_out[:, self.end] = False
                gains[is_out] = -np.inf
            gains += weights["ctc"] * rows["ctc"]
        return gains

    def _prune(
        self,
        texts: list[bytes],
        units: np.ndarray,
        totals: np.ndarray,
        parts: Mapping[str, np.ndarray],
        weights: Mapping[str, float],
        ended: dict[str, Scored],
    ) -> tuple[list[int], np.ndarray]:
        """Fill the beam with distinct extensions. Those that end go into `ended`."""
        written = [text.decode(errors="ignore") for text in texts]
        ends = (units == self.end).tolist()
        biases = np.array(list(map(self.bias, written, ends))) if self.bias else None
        scores = totals if biases is None else totals + weights["bias"] * biases
        running, seen = [], set()
        for row in np.argsort(-scores, kind="stable").tolist():
            text = self.tidy(written[row])
            # Spellings that differ in case and punctuation alone would crowd the beam.
            if (key := (text, units[row])) in seen:
                continue
            seen.add(key)
            if not ends[row]:
                running.append(row)
            elif text not in ended or ended[text].score < scores[row]:
                own = {name: float(part[row]) for name, part in parts.items()}
                own |= {} if biases is None else {"bias": float(biases[row])}
                ended[text] = Scored(text, float(scores[row]), own)
            if len(seen) == self.beam:
                break
        return running, scores
