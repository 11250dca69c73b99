"""SLU-F1 (Bastianelli et al., 2020), which gives a misrecognised value part of its credit."""

from collections.abc import Callable, Iterable, Sequence

from rapidfuzz.distance import Levenshtein

from slu.domain.items import Item
from slu.scoring.semantic import Counts


def _word_error_rate(reference: str, hypothesis: str) -> float:
    words = reference.split()
    return Levenshtein.distance(words, hypothesis.split()) / max(1, len(words))


_DISTANCES: Sequence[Callable[[str, str], float]] = (
    _word_error_rate,
    Levenshtein.normalized_distance,
)


def count_partly(reference: Iterable[Item], hypothesis: Iterable[Item]) -> Counts:
    """Return the counts whose F1 is SLU-F1: those by words and by characters, added.

    Each answered value is paired with the nearest unpaired reference of its label. That is one hit,
    and as many false positives and misses as their distance.
    """
    expected, found = ([item for item in each if item.value] for each in (reference, hypothesis))
    hits, errors = 0, 0.0
    for distance in _DISTANCES:
        free = list(expected)
        for item in found:
            rivals = [
                (distance((each.value or "").lower(), (item.value or "").lower()), n)
                for n, each in enumerate(free)
                if each.label == item.label
            ]
            if rivals:
                error, nearest = min(rivals)
                hits, errors = hits + 1, errors + error
                del free[nearest]
    return Counts(hits, 2 * len(found) + errors, 2 * len(expected) + errors, utterances=1)
