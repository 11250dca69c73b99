"""Finds the spans of a sentence's labelled values (Li 2019, section 2)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from slu.domain.items import Item
from slu.domain.ontology import Ontology
from slu.domain.tags import Span
from slu.domain.text import match_key

type Run = tuple[int, int]


class Located(NamedTuple):
    """`spans` are labelled with whole items. The other lists hold what got no span, and why."""

    spans: list[Span]
    unspoken: list[Item]
    absent: list[Item]
    overlapping: list[Item]
    repeated: list[Item]


def occurrences(key: str, tokens: Sequence[str]) -> Iterator[Run]:
    """Yield the runs of tokens that spell a match key, wherever its spaces fall."""
    plain = [token.replace("'", "") for token in tokens]
    for start in range(len(plain)):
        offset = 0
        for end in range(start, len(plain)):
            if not key.startswith(plain[end], offset):
                break
            offset += len(plain[end])
            if offset == len(key):
                yield start, end + 1
                break


def is_spoken(item: Item, ontology: Ontology) -> bool:
    slot = ontology.slots.get(item.slot or "")
    return item.value is not None and not (slot and item.value in slot.unspoken)


def written_runs(item: Item, tokens: Sequence[str], ontology: Ontology) -> list[Run]:
    """Return the runs that spell an item's value or a synonym of it, longest first."""
    if item.value is None:
        return []
    slot = ontology.slots.get(item.slot or "")
    forms = [item.value, *(slot.synonyms.get(item.value, []) if slot else [])]
    keys = {match_key(form, ontology.language) for form in forms}
    runs = {run for key in keys for run in occurrences(key, tokens)}
    return sorted(runs, key=lambda run: (run[0] - run[1], run[0]))


def locate(
    items: Iterable[Item],
    tokens: Sequence[str],
    ontology: Ontology,
    elsewhere: Callable[[Item], list[Run]] = lambda _: [],
) -> Located:
    """Give each value its first free occurrence, longest values first.

    A value that occurs twice gets a span, and is listed in `repeated` too. `elsewhere` gives the
    places, best first, of a value that does not occur as it is written.
    """
    found = Located([], [], [], [], [])
    places: list[tuple[Item, list[Run]]] = []
    for item in items:
        if item.value is None or not is_spoken(item, ontology):
            found.unspoken.append(item)
            continue
        if runs := written_runs(item, tokens, ontology):
            places.append((item, runs))
        elif others := elsewhere(item):
            places.append((item, others))
        else:
            found.absent.append(item)
    taken: set[int] = set()
    for item, candidates in sorted(places, key=lambda place: place[1][0][0] - place[1][0][1]):
        free = [run for run in candidates if taken.isdisjoint(range(*run))]
        if not free:
            found.overlapping.append(item)
            continue
        found.spans.append(Span(*free[0], item))
        taken.update(range(*free[0]))
        if any(taken.isdisjoint(range(*run)) for run in free):
            found.repeated.append(item)
    found.spans.sort(key=lambda span: span.start)
    return found
