"""ASR-error elimination with the domain ontology (Li 2019, Algorithm 1)."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from slu.domain.cache import FOLDER
from slu.domain.index import ValueIndex
from slu.domain.items import Item
from slu.domain.ontology import Ontology
from slu.domain.parse import ScoredItem
from slu.domain.pronunciation import Pronouncer

DEFAULT_THRESHOLD = 0.4


class Domain:
    """An ontology with its values indexed."""

    @classmethod
    def load(cls, lang: Path) -> "Domain":
        """Load an ontology. The indexes of large lists are cached in its directory."""
        return cls(Ontology.load(lang), lang / FOLDER if lang.is_dir() else None)

    def __init__(self, ontology: Ontology, cache: Path | None = None) -> None:
        self.ontology = ontology
        self.language = ontology.language
        self.pronouncer = Pronouncer(ontology.language, ontology.pronunciations)
        self.lexicons = [
            (ValueIndex(forms, self.pronouncer, cache), slots)
            for forms, slots in ontology.lexicons()
        ]
        self.closed = [each for each in self.lexicons if ontology.slots[each[1][0]].closed]
        self.indexes = {slot: index for index, slots in self.lexicons for slot in slots}
        self.recover = lru_cache(maxsize=1 << 16)(self._recover)

    def lookup(self, slot: str | None, hypothesis: str) -> str | None:
        """Return the slot's value that is spelt like a hypothesis, if there is one."""
        index = self.indexes.get(slot or "")
        return index.lookup(hypothesis) if index else None

    def spell(self, item: Item) -> Item:
        """Respell an item as the ontology does. An open slot changes only by a synonym."""
        value = item.value and self.lookup(item.slot, item.value)
        if not value:
            return item
        slot = self.ontology.slots[item.slot or ""]
        return item if slot.open and value not in slot.synonyms else item.with_value(value)

    def frame(self, scored_items: Iterable[ScoredItem]) -> list[ScoredItem]:
        """Sort scored items into the ontology's order, and drop those of ignored acts."""
        by_item = {
            each.item: each for each in scored_items if each.item.act not in self.ontology.ignore
        }
        return [by_item[item] for item in self.ontology.order(by_item)]

    def _recover(self, item: Item, threshold: float) -> tuple[Item, float] | None:
        """Return the repaired item and its relative phone distance, or None to reject it."""
        if item.slot is None or item.value is None:
            return item, 0.0
        slot = self.ontology.slots.get(item.slot)
        is_free = slot and (not slot.closed or item.value in slot.unspoken)
        if is_free or self.lookup(item.slot, item.value):
            return self.spell(item), 0.0
        owners = [
            Item(item.act, name, value)
            for index, names in self.closed
            if (value := index.lookup(item.value))
            for name in names
        ]
        if len(owners) == 1:
            return owners[0], 0.0
        index = self.indexes.get(item.slot)
        match = index.nearest(item.value, threshold) if index else None
        return (item.with_value(match.value), match.relative) if match else None

    def eliminate_errors(self, items: Iterable[Item], threshold: float) -> list[Item]:
        recovered = (self.recover(item, threshold) for item in items)
        return list(dict.fromkeys(found[0] for found in recovered if found))
