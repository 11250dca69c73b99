"""Values that are marked inside a sentence, in our markup, in Rasa's or in Snips's."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from slu.domain.items import DEFAULT_ACT, Item
from slu.domain.tags import Span, parse_label
from slu.errors import InputError

# A slot's name has a letter, so [10:30] is no markup.
OURS = re.compile(r"\[\s*(?=[^\[\]:]*[^\W\d])([^\[\]:]+?)\s*:\s*([^\[\]]+?)\s*\](?!\()")
_RASA = re.compile(r"\[([^\[\]]+)\](?:\(([^():]+)(?::([^()]+))?\)|(\{[^{}]*\}|\[\{.*?\}\]))")
_SNIPS = re.compile(r"\[([^\[\]:]+)(?::([^\[\]]+))?\](?:\(([^()]*)\))?")
_PAIR = re.compile(r"\[([^\[\]]+)\]\(([^()]+)\)")


class Mark(NamedTuple):
    """Marked words and their label. `value` is what they mean, if the markup says so."""

    words: str
    label: Item
    value: str | None = None
    group: str | None = None
    entity: str | None = None


type Dialect = Callable[[str], Iterator[str | Mark]]


def _split(
    pattern: re.Pattern[str], text: str, read: Callable[[re.Match[str]], Mark]
) -> Iterator[str | Mark]:
    done = 0
    for match in pattern.finditer(text):
        yield from (text[done : match.start()], read(match))
        done = match.end()
    yield text[done:]


def ours(text: str) -> Iterator[str | Mark]:
    """Read `[slot : words]`."""
    return _split(OURS, text, lambda match: Mark(match[2], parse_label(match[1])))


def _rasa_mark(match: re.Match[str]) -> Mark:
    if not match[4]:
        return Mark(match[1], Item(DEFAULT_ACT, match[2].strip()), match[3])
    try:
        written = json.loads(match[4])
        first = written[0] if isinstance(written, list) else written
        value, role, group = (
            None if first.get(key) is None else str(first[key])
            for key in ("value", "role", "group")
        )
        return Mark(match[1], Item(role or DEFAULT_ACT, str(first["entity"])), value, group)
    except (ValueError, LookupError):
        raise InputError(f'cannot read {match[0]}. Write [words]{{"entity": "slot"}}.') from None


def rasa(text: str) -> Iterator[str | Mark]:
    """Read `[words](slot)`, `[words](slot:value)` and `[words]{"entity": …}`. A role is an act."""
    return _split(_RASA, text, _rasa_mark)


def snips(text: str) -> Iterator[str | Mark]:
    """Read `[slot](words)` and `[slot:entity](words)`. With no words, any value is meant."""
    return _split(_SNIPS, text, lambda m: Mark(m[3] or "", Item(DEFAULT_ACT, m[1]), entity=m[2]))


def dialect_of(texts: Iterable[str]) -> Dialect:
    """Tell a file's markup. Rasa and Snips both write `[a](b)`, in opposite orders.

    A colon or JSON in any row decides. Otherwise the slots are the side that varies less.
    """
    texts = [text for text in texts if "[" in text]
    pairs = [match.groups() for text in texts for match in _PAIR.finditer(text)]
    named = re.compile(r"[^\W\d][\w-]*:\S").match
    if any(match[4] for text in texts for match in _RASA.finditer(text)):
        return rasa
    if not pairs:
        return ours
    for side, dialect in enumerate([snips, rasa]):
        if any(named(pair[side]) for pair in pairs):
            return dialect
    square, round_ = (len(set(side)) for side in zip(*pairs, strict=True))
    if square == round_:
        raise InputError(
            f"[{pairs[0][0]}]({pairs[0][1]}) could be Rasa's markup or Snips's, and no other row "
            "decides. Write [slot : value]."
        )
    return rasa if square > round_ else snips


def unmark(marked: str, dialect: Dialect = ours) -> tuple[str, list[Span], list[Mark]]:
    """Return the plain text, its spans of characters, and the mark of each."""
    text, spans, marks = "", [], []
    for piece in dialect(marked):
        if isinstance(piece, Mark) and piece.words:
            spans.append(Span(len(text), len(text) + len(piece.words), piece.label))
            marks.append(piece)
        text += piece if isinstance(piece, str) else piece.words or f"[{piece.label.slot}]"
    return text, spans, marks
