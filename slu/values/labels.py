"""Finds labelled values that a sentence does not hold as the label writes them."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache

from slu.domain.items import Item
from slu.domain.locate import Located, Run, locate
from slu.domain.ontology import Ontology
from slu.domain.quantities import FIXED_NOW
from slu.values.phrases import is_spelling, phrases, spelt_value
from slu.values.reader import resolve_label, slot_reader
from slu.values.spelling import SpellingIndex


@lru_cache(maxsize=64)
def _index_of(value: str, language: str) -> SpellingIndex:
    return SpellingIndex({value: value}, language)


def locate_labels(
    items: Iterable[Item],
    words: Sequence[str],
    ontology: Ontology,
    now: datetime = FIXED_NOW,
    is_hypothesis: bool = False,
) -> Located:
    """Locate items as `locate` does, and also typed values in any wording, and spelt-out ones.

    In a hypothesis that stands in for a transcript, a listed value may be misspelt too.
    """
    language, sentence = ontology.language, tuple(words)

    def elsewhere(item: Item) -> list[Run]:
        slot = ontology.slots.get(item.slot or "")
        if slot and slot.type and (resolved := resolve_label(item, ontology, now)):
            found = phrases(slot_reader(slot, language), sentence, now)
            return [
                (each.start, each.end)
                for each in found
                if any(reading.value == resolved.value for reading in each.readings)
            ]
        if not (slot and slot.closed and item.value):
            return []
        spelt = spelt_value(_index_of(item.value, language), sentence)
        if spelt and (is_hypothesis or is_spelling(spelt, language)):
            return [(spelt.start, spelt.end)]
        return []

    return locate(items, words, ontology, elsewhere)
