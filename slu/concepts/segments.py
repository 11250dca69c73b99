"""Concepts, and the stretches of words that express them."""

from functools import lru_cache
from typing import NamedTuple

from slu.domain.items import Item
from slu.graph.wordgraph import Sentence

# A concept is an item. One whose value is spoken has this in the value's place.
CLASS = ""
# The concept of words that mean nothing.
FILLER = Item("")

# The parts of a concept. One with no spoken value has only its core.
BEFORE, CORE, AFTER = range(3)


class Segment(NamedTuple):
    """The words of one concept. `value` is the core's meaning, if it is a known spoken value."""

    concept: Item
    before: Sentence
    core: Sentence
    after: Sentence
    value: str | None = None

    @property
    def words(self) -> Sentence:
        return self.before + self.core + self.after

    @property
    def parts(self) -> tuple[Sentence, Sentence, Sentence]:
        return self.before, self.core, self.after


@lru_cache(maxsize=4096)
def concept_name(concept: Item) -> str:
    if concept == FILLER:
        return "null"
    return str(concept.label if concept.value == CLASS else concept)
