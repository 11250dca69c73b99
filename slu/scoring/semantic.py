"""Scores on sets of items, as the CATSLU challenge defines them, and Calvo's frame-slot errors."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from slu.domain.items import Item
from slu.errors import InputError


class Counts(NamedTuple):
    """The counts that scores are computed from. Those of several utterances add up."""

    right: int = 0
    predicted: int = 0
    expected: int = 0
    slot_errors: int = 0
    wholly_right: int = 0
    utterances: int = 0


def count(reference: Collection[Item], hypothesis: Collection[Item]) -> Counts:
    expected, predicted = set(reference), set(hypothesis)
    if expected == predicted:
        return Counts(len(expected), len(expected), len(expected), 0, 1, 1)
    missing = Counter(item[:2] for item in expected - predicted)
    extra = Counter(item[:2] for item in predicted - expected)
    # Another value for the same act and slot is one error, not two.
    errors = (missing | extra).total()
    return Counts(len(expected & predicted), len(predicted), len(expected), errors, 0, 1)


def count_matches(reference: Iterable[Hashable], hypothesis: Iterable[Hashable]) -> Counts:
    """Count the matches between two sets of things other than items, such as spans."""
    expected, predicted = set(reference), set(hypothesis)
    right, errors = len(expected & predicted), len(expected ^ predicted)
    return Counts(right, len(predicted), len(expected), errors, int(not errors), 1)


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def scores(counts: Counts) -> dict[str, Any]:
    """Return each score in percent. The counts may be numbers or arrays."""

    def percent(part: Any, whole: Any) -> Any:
        return 100 * part / (whole + (whole == 0))

    return {
        "precision": percent(counts.right, counts.predicted),
        "recall": percent(counts.right, counts.expected),
        "f1": percent(2 * counts.right, counts.predicted + counts.expected),
        "accuracy": percent(counts.wholly_right, counts.utterances),
        "fser": percent(counts.slot_errors, counts.expected),
    }


def quality(
    references: Iterable[Collection[Item]], hypotheses: Iterable[Collection[Item]]
) -> float:
    """Return the mean of F1 and joint accuracy, which tuning maximises."""
    found = scores(total(count(*pair) for pair in zip(references, hypotheses, strict=True)))
    return float(found["f1"] + found["accuracy"]) / 2


def count_missing(reference: Mapping[str, object], hypothesis: Mapping[str, object]) -> int:
    """Count the utterances with no hypothesis. A key that the reference lacks is an error."""
    if not reference:
        raise InputError("the reference is empty.")
    if unknown := [key for key in hypothesis if key not in reference]:
        raise InputError(
            f"the reference lacks {len(unknown)} of the hypothesis keys, the first being "
            f"'{unknown[0]}'. Are the two tables of the same set?"
        )
    return len(reference) - len(hypothesis)
