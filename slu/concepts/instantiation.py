"""Typed phrases as values that a program can use (Calvo 2013, section 5)."""

from collections.abc import Iterable
from datetime import datetime

from slu.domain.items import Item
from slu.domain.ontology import Ontology
from slu.domain.parse import ScoredItem
from slu.values.reader import resolve_label, slot_reader


def _instantiate(item: Item, ontology: Ontology, now: datetime) -> Item | None:
    slot = ontology.slots.get(item.slot or "")
    if not (item.value and slot and slot.type) or item.value in slot.unspoken:
        return item
    # The ontology may write a value as it resolves. A speaker's bare "20" is no duration.
    if any(item.value in (value, *synonyms) for value, synonyms in slot.synonyms.items()):
        return resolve_label(item, ontology, now)
    readings = slot_reader(slot, ontology.language).read(item.value, now)
    return item.with_value(readings[0].value) if readings else None


def instantiate(
    findings: Iterable[ScoredItem], ontology: Ontology, now: datetime
) -> list[ScoredItem]:
    """Give each typed slot the value of its phrase, and drop those that cannot be read."""
    found: dict[Item, ScoredItem] = {}
    for finding in findings:
        item = _instantiate(finding.item, ontology, now)
        if item and (item not in found or finding.confidence > found[item].confidence):
            found[item] = finding._replace(item=item)
    return list(found.values())
