"""An Alexa skill's interaction model."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from slu.domain.items import Item
from slu.domain.ontology import SlotFile
from slu.errors import InputError
from slu.importing.draft import Draft, listed, literal, value
from slu.schema import convert

_TYPES = {
    "AMAZON.NUMBER": SlotFile(type="number"),
    "AMAZON.Ordinal": SlotFile(type="ordinal"),
    "AMAZON.DATE": SlotFile(type="date"),
    "AMAZON.TIME": SlotFile(type="time"),
    "AMAZON.DURATION": SlotFile(type="duration"),
    "AMAZON.FOUR_DIGIT_NUMBER": SlotFile(type="code", pattern="[0-9]{4}"),
    "AMAZON.PhoneNumber": SlotFile(type="code", pattern="[0-9]{5,15}"),
}
# Some English examples of Amazon's own lists, by a word of the type's name.
_EXAMPLES = {
    "city": "London, Chicago, New York, Paris, San Diego, Leeds, Tokyo, Boston",
    "country": "France, Canada, India, New Zealand, Brazil, Kenya",
    "name": "Anna, Ben, Carlos, Dana, Emily, Farid, Grace, Hiro",
    "color": "red, blue, green, white, dark purple, yellow",
    "dayofweek": "Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday",
    "room": "kitchen, bedroom, living room, bathroom, office, garage",
    "food": "pasta, apples, chicken soup, rice, cheese, pancakes",
    "animal": "dog, cat, horse, polar bear, owl, rabbit",
    "searchquery": "cheap hotels, the nearest park, how to swim, blue shoes, good books to read",
}


class _Slot(msgspec.Struct):
    name: str
    type: str
    samples: list[str] = []


class _Intent(msgspec.Struct):
    name: str
    samples: list[str] = []
    slots: list[_Slot] = []


class _Name(msgspec.Struct):
    value: str
    synonyms: list[str] = []


class _Value(msgspec.Struct):
    name: _Name


class _Type(msgspec.Struct):
    name: str
    values: list[_Value] = []


class _Model(msgspec.Struct):
    intents: list[_Intent]
    types: list[_Type] = []


def _model(document: dict[str, Any]) -> Any:
    inner = document.get("interactionModel", document)
    return inner.get("languageModel") if isinstance(inner, dict) else None


def claims(document: dict[str, Any]) -> bool:
    return _model(document) is not None


def _slot(slot: _Slot, types: dict[str, _Type], draft: Draft) -> SlotFile:
    if slot.type in _TYPES:
        return _TYPES[slot.type]
    own = types[slot.type].values if slot.type in types else []
    forms = {each.name.value: each.name.synonyms for each in own}
    if forms and not slot.type.startswith("AMAZON."):
        return listed(forms)
    is_english = (draft.language or "en").startswith("en")
    known = (each for word, each in _EXAMPLES.items() if is_english and word in slot.type.lower())
    examples = draft.unlisted(
        slot.name, slot.type, [*forms, *filter(None, next(known, "").split(", "))]
    )
    return listed({each: forms.get(each, []) for each in examples.values}, is_open=True)


def _template(sample: str, names: dict[str, str]) -> str:
    pieces = re.split(r"\{(?:[^{}|]*\|)?([^{}]*)\}", sample)
    return "".join(
        value(names.get(piece, piece)) if number % 2 else literal(piece)
        for number, piece in enumerate(pieces)
    )


def read(documents: Sequence[dict[str, Any]], draft: Draft) -> None:
    written, *others = (_model(each) for each in documents if claims(each))
    if others:
        raise InputError("there are several interaction models. Name the file of one locale.")
    model = convert(written, _Model, "the interaction model")
    types = {each.name: each for each in model.types}
    for intent in model.intents:
        names = {s.name: draft.slot(s.name, _slot(s, types, draft)) for s in intent.slots}
        items = [Item(intent.name)] * (intent.name != "AMAZON.FallbackIntent")
        if items and not intent.samples:
            draft.note(f"{intent.name} has no samples, so it is left out")
        for sample in intent.samples:
            draft.add(_template(sample, names), items)
        # These answer the skill's question for one slot.
        for slot in intent.slots:
            for sample in slot.samples:
                draft.add(_template(sample, names), [], f"request({names[slot.name]})")
    if any("dialog" in each.get("interactionModel", ()) for each in documents):
        draft.note("the dialog model and its prompts are left out")
