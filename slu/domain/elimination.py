"""ASR-error elimination with the domain ontology (Li 2019, Algorithm 1)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from slu.domain import ngrams
from slu.domain.cache import FOLDER
from slu.domain.index import AMBIGUOUS, ValueIndex
from slu.domain.items import Item
from slu.domain.lists import Lists, OwnList, check_list
from slu.domain.ontology import Ontology, Slot, distinct
from slu.domain.parse import ScoredItem
from slu.domain.pronunciation import Pronouncer
from slu.domain.text import tokens
from slu.errors import InputError, suggest

DEFAULT_THRESHOLD = 0.4
_CACHED_LISTS = 32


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
        # The slots whose list is the current request's own.
        self.own: frozenset[str] = frozenset()
        self._own_list = lru_cache(maxsize=_CACHED_LISTS)(self._index_list)
        self._joined = lru_cache(maxsize=_CACHED_LISTS)(self._join)

    def _join(self, slots: tuple[str, ...], own: frozenset[str]) -> list[ngrams.Table]:
        packed = self.indexes.keys() - own
        return ngrams.joined(
            {k: self.indexes[s].ngrams for k, s in enumerate(slots) if s in packed}
        )

    def ngram_tables(self, slots: Sequence[str]) -> list[ngrams.Table]:
        """Return the n-grams of the slots' lists, each numbered by its slot's place."""
        own = {slots.index(s): self.indexes[s].ngrams for s in self.own if s in slots}
        return [*self._joined(tuple(slots), self.own), *ngrams.joined(own)]

    def _index_list(self, name: str, given: tuple[str, ...]) -> tuple[Slot, OwnList]:
        """Return a slot with other values. Those that it had before keep their synonyms."""
        packed, values = self.ontology.slots[name], distinct(given)
        synonyms = {value: packed.synonyms[value] for value in values if value in packed.synonyms}
        slot = replace(packed, values=values, synonyms=synonyms)
        return slot, OwnList(slot.forms(), self.pronouncer)

    def checked(self, lists: Mapping[str, Sequence[str]]) -> Lists:
        """Return a request's lists, or refuse them."""
        slots = self.ontology.slots
        for name in lists:
            if name not in slots:
                raise InputError(f"values: there is no slot '{name}'. {suggest(str(name), slots)}")
            if kind := slots[name].type:
                raise InputError(f"values: {name} has the type {kind}, and so takes no list.")
        return tuple((name, check_list(name, values)) for name, values in lists.items())

    @contextmanager
    def using(self, lists: Mapping[str, Sequence[str]], words: Sequence[str]) -> Iterator[None]:
        """Put a request's lists in the place of the ontology's. `words` are the request's."""
        slots, own = dict(self.ontology.slots), dict[str, ValueIndex]()
        for name, values in self.checked(lists):
            slots[name], whole = self._own_list(name, values)
            own[name] = whole.near(words)
        packed = dict(vars(self))
        # A list keeps its place among the lexicons, unless another slot still uses it.
        waiting, self.lexicons = dict(own), []
        for index, names in packed["lexicons"]:
            rest = [name for name in names if name not in own]
            self.lexicons.append((index, rest) if rest else (waiting.pop(names[0]), names[:1]))
        self.lexicons += ((index, [name]) for name, index in waiting.items())
        self.closed = [each for each in self.lexicons if slots[each[1][0]].closed]
        self.indexes, self.own = self.indexes | own, frozenset(own)
        self.ontology = replace(self.ontology, slots=slots)
        self.recover = lru_cache(maxsize=None)(self._recover)
        try:
            yield
        finally:
            vars(self).update(packed)

    def is_closed(self, name: str | None) -> bool:
        slot = self.ontology.slots.get(name or "")
        return bool(slot and slot.closed)

    def named_by_part(self, slot: str | None, hypothesis: str, by_sound: bool = True) -> str | None:
        """Return the slot's name that a hypothesis is a part of, or `AMBIGUOUS` for several."""
        index = self.indexes.get(slot or "")
        if not index or not (slot in self.own or self.is_closed(slot)):
            return None
        return index.named_by_part(tokens(hypothesis, self.language), by_sound)

    def lookup(self, slot: str | None, hypothesis: str) -> str | None:
        """Return the slot's value that is spelt like a hypothesis, if there is one."""
        index = self.indexes.get(slot or "")
        return index.lookup(hypothesis) if index else None

    def spell(self, item: Item) -> Item:
        """Respell an item as the ontology does. An open slot changes only by a synonym.

        A request's own list gives the whole value for any spelling of it, or of a part.
        """
        value = item.value and self.lookup(item.slot, item.value)
        if item.value and item.slot in self.own:
            return item.with_value(value or self.named_by_part(item.slot, item.value) or item.value)
        if not value:
            return item
        slot = self.ontology.slots[item.slot or ""]
        return item if slot.open and value not in slot.synonyms else item.with_value(value)

    def allows(self, item: Item) -> bool:
        """Tell whether an item may be answered: a request's list rules other values out."""
        if item.act in self.ontology.ignore:
            return False
        if not (item.value and item.slot in self.own and self.is_closed(item.slot)):
            return True
        unspoken = self.ontology.slots[item.slot].unspoken
        return item.value in self.indexes[item.slot].forms or item.value in unspoken

    def frame(self, scored_items: Iterable[ScoredItem]) -> list[ScoredItem]:
        """Sort scored items into the ontology's order, and drop those that are not allowed."""
        by_item = {each.item: each for each in scored_items if self.allows(each.item)}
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
        is_exact = match and not match.distance
        if not is_exact and (named := self.named_by_part(item.slot, item.value)) is not None:
            return None if named == AMBIGUOUS else (item.with_value(named), 0.0)
        return (item.with_value(match.value), match.relative) if match else None
