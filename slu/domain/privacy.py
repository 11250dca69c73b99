"""What a model must not hold: a single utterance's words, or a path. See docs/models.md."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from pathlib import PurePath
from typing import Any

from msgspec.structs import replace

from slu.domain.items import Item
from slu.domain.ontology import Ontology
from slu.domain.text import tokens


def shared[T: Hashable](utterances: Iterable[tuple[Hashable, Iterable[T]]]) -> set[T]:
    """Return the entries that two utterances or more have, from (key, entries) pairs.

    Pairs with one key are copies of one utterance, such as its hypotheses, and count once.
    """
    first: dict[T, Hashable] = {}
    return {
        entry
        for key, entries in utterances
        for entry in entries
        if first.setdefault(entry, key) != key
    }


def drafted_slots(ontology: Ontology, labels: Iterable[Sequence[Item]]) -> list[str]:
    """Return the open slots whose values are exactly those that stage 1 drafts from `labels`."""
    draft = Ontology.draft(ontology.language, (item for items in labels for item in items)).slots
    return [
        name
        for name, slot in ontology.slots.items()
        if slot.open and name in draft and slot.values == draft[name].values
    ]


def without_private_values(ontology: Ontology, labels: Collection[Sequence[Item]]) -> Ontology:
    """Remove from the drafted slots each value that only one utterance's labels have."""
    kept = shared(enumerate([item[1:] for item in items] for items in labels))
    slots, files = dict(ontology.slots), dict(ontology.value_files)
    for name in drafted_slots(ontology, labels):
        slot = slots[name]
        values = tuple(
            each for each in slot.values if (name, each) in kept or each in slot.synonyms
        )
        if values != slot.values:
            slots[name] = replace(slot, values=values)
            files.pop(name, None)
    return replace(ontology, slots=slots, value_files=files)


def listed_words(ontology: Ontology) -> set[str]:
    """Return the words of the ontology's values and synonyms, which a model holds in any case."""
    forms = (form for forms, _ in ontology.lexicons() for form in forms)
    return {word for form in forms for word in tokens(form, ontology.language)}


def without_paths(settings: Any) -> Any:
    """Cut each absolute path in nested settings down to its last name."""
    if isinstance(settings, dict):
        return {key: without_paths(value) for key, value in settings.items()}
    if isinstance(settings, list | tuple):
        return [without_paths(value) for value in settings]
    if isinstance(settings, str) and settings.startswith(("/", "~")):
        return PurePath(settings).name
    return settings
