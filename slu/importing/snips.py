"""A Snips dataset: its YAML documents, or the JSON that they are compiled to."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from slu.corpora.markup import Mark, snips
from slu.domain.items import DEFAULT_ACT, Item
from slu.domain.ontology import SlotFile
from slu.errors import InputError
from slu.importing.draft import Draft, forms_of, listed, literal, value
from slu.schema import convert

_TYPES = {
    "snips/number": SlotFile(type="number"),
    "snips/ordinal": SlotFile(type="ordinal"),
    "snips/date": SlotFile(type="date"),
    "snips/time": SlotFile(type="time"),
    "snips/duration": SlotFile(type="duration"),
}


class _Slot(msgspec.Struct):
    name: str
    entity: str


class _Intent(msgspec.Struct):
    name: str
    utterances: list[str]
    slots: list[_Slot] = []


class _Value(msgspec.Struct):
    value: str
    synonyms: list[str] = []


class _Entity(msgspec.Struct):
    """YAML has `values`, and JSON has `data`."""

    name: str = ""
    values: list[str | list[str]] = []
    data: list[_Value] = []
    automatically_extensible: bool = True
    use_synonyms: bool = True

    def slot(self) -> SlotFile:
        rows = [[each] if isinstance(each, str) else each for each in self.values if each]
        rows += ([each.value, *each.synonyms] for each in self.data)
        forms = {row[0]: row for row in rows}
        forms = forms if self.use_synonyms else {each: [] for row in rows for each in row}
        return listed(forms, self.automatically_extensible)


class _Chunk(msgspec.Struct):
    text: str
    entity: str | None = None
    slot_name: str | None = None


class _Utterance(msgspec.Struct):
    data: list[_Chunk]


class _Utterances(msgspec.Struct):
    utterances: list[_Utterance]


class _Dataset(msgspec.Struct):
    intents: dict[str, _Utterances]
    entities: dict[str, _Entity]


def claims(document: dict[str, Any]) -> bool:
    is_json = {"intents", "entities"} <= document.keys() and isinstance(document["intents"], dict)
    return is_json or document.get("type") in ("intent", "entity")


def _sentences(
    documents: Sequence[dict[str, Any]], entities: dict[str, _Entity]
) -> Iterator[tuple[str, list[str | Mark]]]:
    """Yield each intent's name with a sentence whose marks name their entities."""
    for document in documents:
        if document.get("type") == "entity":
            entity = convert(document, _Entity, "a Snips entity")
            entities[entity.name] = entity
        elif document.get("type") == "intent":
            intent = convert(document, _Intent, "a Snips intent")
            sentences = [list(snips(text.strip())) for text in intent.utterances]
            marks = [piece for each in sentences for piece in each if isinstance(piece, Mark)]
            known: dict[str | None, str] = {m.label.slot: m.entity for m in marks if m.entity}
            known |= {slot.name: slot.entity for slot in intent.slots}
            for pieces in sentences:
                yield (
                    intent.name,
                    [
                        p if isinstance(p, str) else p._replace(entity=known.get(p.label.slot))
                        for p in pieces
                    ],
                )
        elif claims(document):
            dataset = convert(document, _Dataset, "a Snips dataset")
            entities |= dataset.entities
            for name, each in dataset.intents.items():
                for chunks in (utterance.data for utterance in each.utterances):
                    yield (
                        name,
                        [
                            Mark(c.text, Item(DEFAULT_ACT, c.slot_name), entity=c.entity)
                            if c.slot_name
                            else c.text
                            for c in chunks
                        ],
                    )


def read(documents: Sequence[dict[str, Any]], draft: Draft) -> None:
    for each in documents:
        if "type" in each and not claims(each):
            raise InputError(f"a Snips document has the type {each['type']}, not intent or entity.")
    entities: dict[str, _Entity] = {}
    sentences = list(_sentences(documents, entities))
    said: dict[tuple[str, str], list[str]] = {}
    for mark in (piece for _, pieces in sentences for piece in pieces if isinstance(piece, Mark)):
        said.setdefault(_key(mark), []).extend(filter(None, [mark.words.strip()]))
    names = {
        key: draft.slot(key[0], _slot(*key, each, entities, draft)) for key, each in said.items()
    }
    for intent, pieces in sentences:
        texts = (literal(p) if isinstance(p, str) else value(names[_key(p)]) for p in pieces)
        draft.add("".join(texts), [Item(intent)])


def _key(mark: Mark) -> tuple[str, str]:
    return mark.label.slot or "", mark.entity or mark.label.slot or ""


def _slot(
    name: str, entity: str, said: list[str], entities: dict[str, _Entity], draft: Draft
) -> SlotFile:
    """Return an entity's slot. As in Snips, the values in the sentences join its list."""
    if entity in _TYPES:
        return replace(_TYPES[entity], values=list(dict.fromkeys(said)))
    slot = entities.get(entity, _Entity()).slot()
    if entity.startswith("snips/") or not (slot.values or said):
        return draft.unlisted(name, entity, list(dict.fromkeys([*slot.values, *said])))
    forms = forms_of(slot)
    known = {form.lower() for each in forms for form in (each, *forms[each])}
    return listed(forms | {each: [] for each in said if each.lower() not in known}, slot.open)
