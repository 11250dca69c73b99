"""Counting which phones a recogniser confuses, from pairs of transcript and hypothesis."""

from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from slu.linking.confusions import GAP

type Counts = Counter[tuple[str, str]]


def count_pair(
    reference: Sequence[str], hypothesis: Sequence[str], weight: float, counts: Counts
) -> None:
    """Add each aligned pair of phones. A hypothesis of something else entirely teaches nothing."""
    if Levenshtein.normalized_distance(reference, hypothesis) > 0.6:
        return
    for kind, start, end, first, last in Levenshtein.opcodes(reference, hypothesis).as_list():
        one = [GAP] * (last - first) if kind == "insert" else reference[start:end]
        other = [GAP] * (end - start) if kind == "delete" else hypothesis[first:last]
        for pair in zip(one, other, strict=True):
            counts[pair] += weight  # type: ignore[assignment]
