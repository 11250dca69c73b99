"""Scores on sets of items, as the CATSLU challenge defines them, and Calvo's frame-slot errors."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from slu.domain.items import Item
from slu.domain.meaning import Items, Meaning
from slu.errors import InputError


class Counts(NamedTuple):
    """The counts that scores are computed from. Those of several utterances add up."""

    right: int = 0
    predicted: float = 0
    expected: float = 0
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


def pair_groups(reference: Sequence[Items], hypothesis: Sequence[Items]) -> list[tuple[int, int]]:
    """Return the pairing of groups that matches most items. An index past the end is no group."""
    if not (reference or hypothesis):
        return []
    from scipy.optimize import linear_sum_assignment  # Data with no groups never waits for it.

    expected, found = zip(*zip_longest(reference, hypothesis, fillvalue=()), strict=True)
    table = [[count(one, other) for other in found] for one in expected]
    # Of the pairings with equally many matches, the one with the fewest slot errors counts.
    weight = 1 + sum(map(len, expected + found))
    merits = [[weight * each.right - each.slot_errors for each in row] for row in table]
    rows, columns = linear_sum_assignment(merits, maximize=True)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def count_meanings(reference: Meaning, hypothesis: Meaning) -> Counts:
    """Count the ungrouped items, and those of the groups under their best pairing."""
    expected, found = dict(enumerate(reference.groups)), dict(enumerate(hypothesis.groups))
    grouped = (
        count(expected.get(row, ()), found.get(column, ()))
        for row, column in pair_groups(reference.groups, hypothesis.groups)
    )
    summed = total([count(reference.ungrouped, hypothesis.ungrouped), *grouped])
    return summed._replace(wholly_right=int(not summed.slot_errors), utterances=1)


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


def count_table(
    reference: Mapping[str, Meaning], hypothesis: Mapping[str, Meaning]
) -> list[Counts]:
    """Return each utterance's counts. One with no hypothesis counts as empty."""
    return [count_meanings(each, hypothesis.get(key, Meaning())) for key, each in reference.items()]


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
