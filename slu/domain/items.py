"""Items, the unit of meaning, and their written form: `act()`, `act(slot)`, `act(slot=value)`."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from slu.errors import InputError

DEFAULT_ACT = "inform"

_RESERVED = r'()=;"'
_NAME = rf'\s*+("(?:[^"\\]|\\.)*+"|[^{_RESERVED}]*+)\s*+'
_ITEM = re.compile(rf"{_NAME}(?:\({_NAME}(?:={_NAME})?\)\s*+)?(?:;|$)")
_NEEDS_QUOTES = re.compile(rf"[{_RESERVED}\x00-\x1f]")
# Outside an item's brackets, braces mark a group.
_BRACES = frozenset("{}")


class Item(NamedTuple):
    act: str
    slot: str | None = None
    value: str | None = None

    def __str__(self) -> str:
        slot = "" if self.slot is None else _quote(self.slot)
        value = "" if self.value is None else f"={_quote(self.value)}"
        act = _quote(self.act) if _BRACES.isdisjoint(self.act) else _as_json(self.act)
        return f"{act}({slot}{value})"

    @property
    def label(self) -> "Item":
        """Return the item without its value, as a tag or a concept names it."""
        return Item(self.act, self.slot)

    def with_value(self, value: str) -> "Item":
        return Item(self.act, self.slot, value)


def trim(name: str) -> str:
    """Strip spaces at either end, and replace no-break spaces with plain ones."""
    return name.strip().replace("\xa0", " ")


def _as_json(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


@lru_cache(maxsize=1 << 14)
def _quote(name: str) -> str:
    return _as_json(name) if not name or _NEEDS_QUOTES.search(name) else name


def _unquote(name: str | None) -> str | None:
    if not name or name.isspace():
        return None
    try:
        return trim(json.loads(name) if name.startswith('"') else name)
    except json.JSONDecodeError:
        raise InputError(f"{name} is not a JSON string. Write a backslash as \\\\.") from None


def parse_items(text: str) -> list[Item]:
    """Parse a line with no groups into its distinct items, in the order written."""
    items, position = [], 0
    while position < len(text):
        match = _ITEM.match(text, position)
        act, slot, value = map(_unquote, match.groups()) if match else (None, None, None)
        if match and not match[0].strip("; \t"):
            position = match.end()
            continue
        bare_words = match and match[2] is None and len(match[1].split()) > 1
        if not match or not act or bare_words or (match[3] is not None and not (slot and value)):
            raise InputError(
                f"cannot read the item at '{text[position:].strip()[:60]}'. Write act(), act(slot) "
                'or act(slot=value), with ; between items and "quotes" around a name with ()=;'
            )
        items.append(Item(act, slot or None, value))
        position = match.end()
    return list(dict.fromkeys(items))


def parse_item(text: str) -> Item:
    items = parse_items(text)
    if len(items) != 1:
        raise InputError(f"expected one item in '{text}'.")
    return items[0]


def format_items(items: Iterable[Item]) -> str:
    return "; ".join(map(str, dict.fromkeys(items)))
