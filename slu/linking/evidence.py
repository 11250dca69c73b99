"""The features of each candidate, in groups that an ablation can leave out."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from slu.linking import spans
from slu.linking.candidates import Candidate, Candidates
from slu.linking.matches import Fit
from slu.linking.searches import Read, Spelt
from slu.scoring.calibration import log_odds
from slu.tagging.ensemble import in_domain
from slu.tagging.features import Vocabulary

_NAN = math.nan
_OPEN_WORLD = ("agreement", "top_path", "tagged_outside")
_LEADS = {
    **dict.fromkeys(("sound_lead", "tagger_lead", "label_lead"), "rivals"),
    **dict.fromkeys(("reading_lead", "reading_label_lead"), "grammar"),
    **dict.fromkeys(("spelt_lead", "spelt_label_lead"), "spelling"),
}

# In the order that `describe` gives them.
FEATURES = {
    "label": "base",
    "has_value": "base",
    "sentence_length": "base",
    "classified": "tagger",
    "prior": "tagger",
    "in_domain": "tagger",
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
    **dict.fromkeys(_OPEN_WORLD, "unlisted"),
    **dict.fromkeys(Read._fields, "grammar"),
    **dict.fromkeys(Spelt._fields, "spelling"),
    **_LEADS,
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
        "reading_lead",
        "reading_label_lead",
        "spelt_gain",
        "spelt_lead",
        "spelt_label_lead",
    ],
    1,
) | dict.fromkeys(
    ["relative_distance", "reading_cost", "reading_behind", "longer_phrase", "relative_spelt_cost"],
    -1,
)


def _mentioned(candidate: Candidate, found: Candidates, label: int) -> list[float]:
    """Return the taggers' scores summed over paths, then the best mention's features."""
    if not (best := candidate.best):
        return [0.0] * 3 + [_NAN] * (4 + len(spans.FEATURES) + len(Fit._fields) + len(_OPEN_WORLD))
    span = inside = repair = agreement = 0.0
    words = found.words(best)
    for number, mention in candidate.mentions.items():
        if not mention.elsewhere:
            probability, close = found.paths[number].probability, max(0.0, mention.closeness) ** 3
            span += probability * mention.tagged[0] * close
            inside += probability * mention.tagged[1] * close
            repair += probability * mention.tagged[0] * mention.repaired
            agreement += probability * (found.words(mention) == words)
    path, size = found.paths[best.path], best.end - best.start
    assert path.prediction
    everywhere = float(path.prediction.marginals[:, 2 * label + 1 : 2 * label + 3].sum())
    return [
        *(span, inside, repair),
        *(size, best.start, len(path.tokens) - best.end),
        *(best.label_share, *best.tagged, *candidate.fit),
        *(agreement, found.paths[0].probability, max(0, everywhere - size * best.tagged[1])),
    ]


def _searched(candidate: Candidate) -> Iterator[float]:
    for kind in (Read, Spelt):
        is_found = isinstance(candidate.searched, kind)
        yield from candidate.searched or () if is_found else [_NAN] * len(kind._fields)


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
    leads = [x - (rivals * x).max(axis=1, initial=0) for x, rivals in contests]
    for gain in (column["reading_gain"], column["spelt_gain"]):
        if np.isnan(gain).all():
            leads += [gain, gain]
            continue
        known = np.nan_to_num(gain)
        leads += [
            gain - (each * known).max(axis=1, initial=0) for each in (overlapping, same_label)
        ]
    return np.column_stack(leads)


class Describer:
    def __init__(self, vocabulary: Vocabulary, packed: Vocabulary, reads_tagger: bool) -> None:
        self.tagged = {label: number for number, label in enumerate(vocabulary.labels)}
        labels = dict.fromkeys([*packed.labels, *(each.label for each in packed.classes)])
        self.labels = {label: number for number, label in enumerate(labels)}
        self.trusts_encoder = bool(vocabulary.prototypes) and reads_tagger

    def _prior(self, candidate: Candidate) -> float:
        """Return the log odds that the trees start from.

        A pretrained encoder knows wordings that training lacks, and the other evidence does not. So
        its word on an intent stands until the trees find it wrong.
        """
        if not self.trusts_encoder or candidate.item.slot is not None:
            return 0.0
        return float(log_odds(candidate.classified))

    def describe(self, found: Candidates) -> NDArray[np.float64]:
        """Return the `FEATURES` of each candidate."""
        own = np.array(list(self._rows(found)), np.float64).reshape(-1, len(FEATURES) - len(_LEADS))
        return np.hstack([own, _leads(found.each, own)])

    def _rows(self, found: Candidates) -> Iterator[list[float]]:
        begun = spans.begun(found.paths, len(self.tagged))
        inside = in_domain(found.paths)
        for candidate in found.each:
            item, label = candidate.item, candidate.item.label
            yield [
                self.labels.get(label, _NAN),
                item.value is not None,
                len(found.paths[0].tokens),
                candidate.classified,
                self._prior(candidate),
                inside,
                candidate.segmented,
                begun[self.tagged[label]] if label in self.tagged else _NAN,
                *_mentioned(candidate, found, self.tagged.get(label, 0)),
                *_searched(candidate),
            ]
