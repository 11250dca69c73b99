"""A meaning: a set of items, and groups of items that belong together, such as an order's lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from slu.domain.items import Item, format_items, parse_items
from slu.errors import InputError
from slu.files import PathLike
from slu.kaldi.tables import read_parsed, write_table

type Items = tuple[Item, ...]

# A brace counts only outside quotes and an item's brackets.
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_ITEM = rf'(?:{_QUOTED}|\((?:{_QUOTED}|[^()"])*+\)|[^;{{}}("])'
_GROUP = re.compile(rf"\s*+\{{((?:{_ITEM}|;)*+)\}}\s*+(?:;|$)")
_UNGROUPED = re.compile(rf"(?:{_QUOTED}|[^;])*+;?")


def _distinct(items: Iterable[Item]) -> Items:
    return tuple(dict.fromkeys(items))


class Meaning(NamedTuple):
    """Groups stand in the order in which they were said, may repeat, and do not nest."""

    ungrouped: Items = ()
    groups: tuple[Items, ...] = ()

    @classmethod
    def of(cls, pairs: Iterable[tuple[Item, int | None]]) -> "Meaning":
        """Build a meaning from items, each with its group's number, or None."""
        found: dict[int | None, list[Item]] = defaultdict(list)
        for item, group in pairs:
            found[group].append(item)
        ungrouped = _distinct(found.pop(None, ()))
        return cls(
            ungrouped, tuple(_distinct(found[n]) for n in sorted(found, key=lambda n: n or 0))
        )

    def pairs(self) -> list[tuple[Item, int | None]]:
        grouped = ((item, number) for number, each in enumerate(self.groups) for item in each)
        return [*grouped, *((item, None) for item in self.ungrouped)]

    @property
    def items(self) -> list[Item]:
        """The distinct items, whichever group they are in."""
        return list(_distinct(chain(*self.groups, self.ungrouped)))

    @property
    def key(self) -> tuple[object, ...]:
        """What two equal meanings share: the ungrouped set, and the multiset of groups."""
        return frozenset(self.ungrouped), frozenset(Counter(map(frozenset, self.groups)).items())

    def changed(self, change: Callable[[Items], Iterable[Item]]) -> "Meaning":
        """Apply a function to each set of items. A group that it empties is dropped."""
        groups = (_distinct(change(each)) for each in self.groups)
        return Meaning(_distinct(change(self.ungrouped)), tuple(filter(None, groups)))

    def __str__(self) -> str:
        groups = (f"{{{format_items(each)}}}" for each in self.groups)
        return "; ".join(filter(None, [*groups, format_items(self.ungrouped)]))


def parse_meaning(text: str) -> Meaning:
    """Parse a `semantic` line: items, and groups of them in braces."""
    if "{" not in text and "}" not in text:
        return Meaning(tuple(parse_items(text)))
    ungrouped, groups, position = list[Item](), list[Items](), 0
    while position < len(text):
        if match := _GROUP.match(text, position):
            groups.append(tuple(parse_items(match[1])))
        else:
            match = _UNGROUPED.match(text, position)
            assert match
            written = match[0].strip("; \t")
            if written.startswith("{") or written.endswith("}"):
                raise InputError(
                    f"cannot read the group at '{text[position:].strip()[:60]}'. Write "
                    "{act(); act(slot=value)}, with ; between groups. Groups do not nest."
                )
            ungrouped += parse_items(match[0])
        position = match.end()
    return Meaning(_distinct(ungrouped), tuple(filter(None, groups)))


def read_meanings(path: PathLike) -> dict[str, Meaning]:
    return read_parsed(path, parse_meaning)


def write_meanings(path: PathLike, table: Mapping[str, Meaning]) -> None:
    write_table(path, {key: str(meaning) for key, meaning in table.items()})
