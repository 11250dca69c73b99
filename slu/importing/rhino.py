"""A context of Picovoice's Rhino."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from slu.domain.items import Item
from slu.domain.ontology import SlotFile
from slu.errors import InputError
from slu.importing.draft import Draft, listed, literal, plain_name, value
from slu.schema import convert

_TYPES = {
    "pv.SingleDigitInteger": SlotFile(type="number", range=["0", "9"]),
    "pv.TwoDigitInteger": SlotFile(type="number", range=["0", "99"]),
    "pv.SingleDigitOrdinal": SlotFile(type="ordinal", range=["1", "9"]),
    "pv.TwoDigitOrdinal": SlotFile(type="ordinal", range=["1", "99"]),
    "pv.Percent": SlotFile(type="number", range=["0", "100"]),
    "pv.Alphabetic": SlotFile(type="code", pattern="[A-Z]"),
    "pv.Alphanumeric": SlotFile(type="code", pattern="[A-Z0-9]"),
}
_PART = re.compile(r"\$([\w.]+):(\w+)|@(\w+)|.", re.DOTALL)
_MARKS = {"[": "[", "]": "]", "(": "[", ")": "|]", ",": "|"}


class _Context(msgspec.Struct):
    expressions: dict[str, list[str]]
    slots: dict[str, list[str]] | None = None
    macros: dict[str, list[str]] | None = None


def claims(document: dict[str, Any]) -> bool:
    return isinstance(document.get("context"), dict) and "expressions" in document["context"]


def _template(expression: str, context: _Context, draft: Draft) -> str:
    def convert_part(match: re.Match[str]) -> str:
        kind, name, macro = match.groups()
        if macro:
            return f"<{macro}>"
        if not kind:
            return _MARKS.get(match[0]) or literal(match[0])
        if kind not in _TYPES and kind not in (context.slots or ()):
            raise InputError(f"in '{expression}': there is no slot type {kind}.")
        slot = _TYPES.get(kind) or listed(dict.fromkeys((context.slots or {})[kind], ()))
        # Rhino's percentage includes its word.
        return value(draft.slot(name, slot)) + "[ percent|%]" * (kind == "pv.Percent")

    return _PART.sub(convert_part, expression)


def read(documents: Sequence[dict[str, Any]], draft: Draft) -> None:
    for document in filter(claims, documents):
        context = convert(document["context"], _Context, "Rhino's context")
        for name, phrases in (context.macros or {}).items():
            draft.phrases[plain_name(name)] = [_template(each, context, draft) for each in phrases]
        for intent, expressions in context.expressions.items():
            for expression in expressions:
                draft.add(_template(expression, context, draft), [Item(intent)])
