"""Labelled spans, and their IOB form (Li 2019, section 2)."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from slu.domain.items import DEFAULT_ACT, Item, parse_item
from slu.domain.text import Token, tokenize
from slu.errors import InputError

OUTSIDE = "O"


class Span(NamedTuple):
    """A label over the positions `start` to `end - 1`, which are tokens or characters."""

    start: int
    end: int
    label: Item


def _format_label(label: Item) -> str:
    # A table splits at spaces, so a name holds them as JSON escapes.
    if len(str(label).split()) == 1:
        return str(label)
    act, slot = (json.dumps(name, ensure_ascii=False) if name else "" for name in label[:2])
    return re.sub(r"\s", lambda space: rf"\u{ord(space[0]):04x}", f"{act}({slot})")


@lru_cache(maxsize=4096)
def parse_label(text: str) -> Item:
    """Parse `act(slot)`, or a bare slot, which takes the default act."""
    return parse_item(text) if "(" in text else Item(DEFAULT_ACT, text)


def to_tags(spans: Iterable[Span], length: int) -> list[str]:
    tags = [OUTSIDE] * length
    for start, end, label in spans:
        name = _format_label(label)
        tags[start:end] = [f"B-{name}", *[f"I-{name}"] * (end - start - 1)]
    return tags


def to_spans(tags: Sequence[str]) -> list[Span]:
    """Read IOB, BIOES or BILOU tags. As in conlleval, a stray `I` starts a span."""
    spans: list[Span] = []
    is_open = False
    for position, tag in enumerate(tags):
        if tag == OUTSIDE:
            is_open = False
            continue
        if not re.match("[BIESLU]-.", tag):
            raise InputError(f"'{tag}' is not a tag. Write O, B-slot, I-slot or B-act(slot).")
        label = parse_label(tag[2:])
        if is_open and tag[0] in "IEL" and spans[-1].label == label:
            spans[-1] = spans[-1]._replace(end=position + 1)
        else:
            spans.append(Span(position, position + 1, label))
        is_open = tag[0] in "BI"
    return spans


def tagged_units(text: str, count: int) -> list[Token]:
    """Return the parts of `text` that `count` tags stand for: its words, or else its tokens."""
    units = [Token(match[0], *match.span()) for match in re.finditer(r"\S+", text)]
    if len(units) != count:
        units = tokenize(text)
    if len(units) != count:
        raise InputError(f"{count} tags for {len(units)} tokens. Give one tag for each token.")
    return units


def tag_text(text: str, spans: Iterable[Span]) -> list[str]:
    """Convert spans of characters to tags, one for each of the text's `tagged_units`."""
    units = tagged_units(text, len(tokenize(text)))
    return to_tags(in_units(spans, units), len(units))


def in_characters(spans: Iterable[Span], units: Sequence[Token]) -> list[Span]:
    return [Span(units[start].start, units[end - 1].end, label) for start, end, label in spans]


def in_units(spans: Iterable[Span], units: Sequence[Token]) -> list[Span]:
    """Convert spans of characters to spans of the units that they overlap."""
    found = []
    for start, end, label in spans:
        if inside := [i for i, unit in enumerate(units) if unit.start < end and unit.end > start]:
            found.append(Span(inside[0], inside[-1] + 1, label))
    return found
