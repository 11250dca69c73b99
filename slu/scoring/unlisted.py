"""The price of a distance for error elimination, in unlisted values that it would repair."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence

from slu.domain.elimination import Domain
from slu.domain.items import Item

DISTANCES = [step / 20 for step in range(15)]
# Where the validation set prefers no distance, as when it has no recognition errors.
CAUTIOUS_DISTANCE = 0.25
# The validation set counts as if it had this many more utterances, with unlisted values.
_UNLISTED = 5
_MOST_TAKEN_OUT = 300


def unlisted_penalty(
    domain: Domain, references: Sequence[Sequence[Item]]
) -> Callable[[float], float]:
    """Return the points of accuracy that each distance loses, by taking values out of their lists.

    Without it, a set whose values are all listed would have every phrase repaired, however far.
    """
    said = [i for items in references for i in items if i.value and domain.is_closed(i.slot)]
    said = said[:: 1 + len(said) // _MOST_TAKEN_OUT]
    distances = []
    for index, slots in domain.closed:
        values = [item.value for item in said if item.slot in slots and item.value]
        wanted, numbers = set(values), defaultdict[str, list[int]](list)
        for number, value in enumerate(index.forms.values()):
            if value in wanted:
                numbers[value].append(number)
        found = (index.nearest(v, DISTANCES[-1], numbers[v]) for v in values if v in numbers)
        distances += [match.relative for match in found if match]
    distances.sort()
    each = 100 * _UNLISTED / (len(references) + _UNLISTED) / max(1, len(said))
    return lambda distance: each * bisect_right(distances, distance)
