"""The features of each candidate, in groups that an ablation can leave out."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from slu.domain.items import Item
from slu.linking import spans
from slu.linking.candidates import Candidate, Candidates
from slu.linking.matches import Fit

_NAN = math.nan

# In the order that `describe` gives them.
FEATURES = {
    "label": "base",
    "has_value": "base",
    "sentence_length": "base",
    "classified": "tagger",
    "segmented": "concepts",
    "label_posterior": "tagger",
    "summed_span": "tagger",
    "summed_inside": "tagger",
    "summed_repair": "tagger",
    "tokens": "base",
    "tokens_before": "base",
    "tokens_after": "base",
    "label_share": "tagger",
    **dict.fromkeys(spans.FEATURES, "tagger"),
    **dict.fromkeys(Fit._fields, "sound"),
    **dict.fromkeys(("sound_lead", "tagger_lead", "label_lead"), "rivals"),
}
CATEGORICAL = ("label",)
# Features that may only raise, or only lower, an estimate. Small corpora need the guidance.
DIRECTIONS = dict.fromkeys(
    [
        "classified",
        "segmented",
        "summed_span",
        "summed_inside",
        "summed_repair",
        "span",
        "inside",
    ],
    1,
) | dict.fromkeys(["relative_distance"], -1)


def _mentioned(candidate: Candidate, found: Candidates) -> list[float]:
    """Return the taggers' scores summed over paths, then the best mention's features."""
    span = inside = repair = 0.0
    for number, mention in candidate.mentions.items():
        probability, distance = found.paths[number].probability, mention.fit.relative_distance
        close = 1.0 if math.isnan(distance) else max(0.0, 1 - distance) ** 3
        span += probability * mention.tagged[0] * close
        inside += probability * mention.tagged[1] * close
        repair += probability * mention.tagged[0] * mention.repaired
    sums = [span, inside, repair]
    if not (best := candidate.best):
        return sums + [_NAN] * (4 + len(spans.FEATURES) + len(Fit._fields))
    path = found.paths[best.path]
    place = [best.end - best.start, best.start, len(path.tokens) - best.end]
    return [*sums, *place, best.label_share, *best.tagged, *best.fit]


def _leads(each: Sequence[Candidate], own: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return each candidate's lead over the best rival for its words, and for its label."""
    column = dict(zip(FEATURES, own.T, strict=False))
    start, end = np.array([c.best[1:3] if c.best else (0, 0) for c in each]).reshape(-1, 2).T
    others = ~np.eye(len(each), dtype=np.bool_)
    overlapping = (start[:, None] < end) & (start < end[:, None]) & others
    sound, tagged = np.nan_to_num(column["likelihood"]), column["summed_span"]
    belief = tagged + column["classified"] + column["segmented"]
    same_label = (column["label"][:, None] == column["label"]) & others
    contests = [(sound, overlapping), (tagged, overlapping), (belief, same_label)]
    return np.column_stack([x - (rivals * x).max(axis=1, initial=0) for x, rivals in contests])


class Describer:
    def __init__(self, labels: Sequence[Item], classes: Sequence[Item]) -> None:
        self.tagged = {label: number for number, label in enumerate(labels)}
        self.labels = {
            label: n
            for n, label in enumerate(dict.fromkeys([*labels, *(c.label for c in classes)]))
        }

    def describe(self, found: Candidates) -> NDArray[np.float64]:
        """Return the `FEATURES` of each candidate."""
        own = np.array(list(self._rows(found)), np.float64).reshape(-1, len(FEATURES) - 3)
        return np.hstack([own, _leads(found.each, own)])

    def _rows(self, found: Candidates) -> Iterator[list[float]]:
        begun = np.zeros(len(self.tagged))
        for path in found.paths:
            if path.prediction:
                begun += path.probability * path.prediction.marginals[:, 1::2].sum(axis=0)
        for candidate in found.each:
            item, label = candidate.item, candidate.item.label
            yield [
                self.labels.get(label, _NAN),
                item.value is not None,
                len(found.paths[0].tokens),
                candidate.classified,
                candidate.segmented,
                begun[self.tagged[label]] if label in self.tagged else _NAN,
                *_mentioned(candidate, found),
            ]
