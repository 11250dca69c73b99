"""The words of a training sentence whose concept is known before any learning."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from rapidfuzz.distance import Indel

from slu.concepts.segments import CLASS
from slu.domain.items import Item
from slu.domain.locate import is_spoken
from slu.domain.ontology import Ontology
from slu.domain.quantities import FIXED_NOW
from slu.domain.tags import Span
from slu.domain.text import join, match_key
from slu.graph.wordgraph import Sentence
from slu.values.labels import locate_labels

_LEAST_LIKENESS = 0.7
_LONGEST_GUESS = 8


class Example(NamedTuple):
    """A training sentence. `spans` count tokens, and are None where the corpus has no tags."""

    words: Sentence
    items: tuple[Item, ...]
    spans: tuple[Span, ...] | None = None
    now: datetime = FIXED_NOW
    is_hypothesis: bool = False


class Anchor(NamedTuple):
    start: int
    end: int
    concept: Item
    value: str | None = None


class Anchored(NamedTuple):
    """A sentence with its anchors. `floating` concepts and `absent` values have no place yet."""

    words: Sentence
    anchors: list[Anchor]
    floating: list[Item]
    absent: list[Item]

    def free(self) -> list[int]:
        taken = {at for start, end, *_ in self.anchors for at in range(start, end)}
        return [at for at in range(len(self.words)) if at not in taken]

    def place(self, item: Item, start: int, end: int) -> None:
        self.anchors.append(Anchor(start, end, item.with_value(CLASS), item.value))
        self.anchors.sort(key=lambda anchor: anchor.start)
        self.absent.remove(item)


def _likeness(item: Item, words: Sequence[str], language: str) -> float:
    return Indel.normalized_similarity(match_key(item.value or "", language), "".join(words))


def _from_tags(example: Example, spans: Sequence[Span], ontology: Ontology) -> Anchored:
    anchors, used = [], set()
    for start, end, label in spans:
        words = example.words[start:end]
        meant = [item for item in example.items if item.label == label.label] or [label]
        item = max(
            meant, key=lambda item: (_likeness(item, words, ontology.language), item not in used)
        )
        used.add(item)
        if is_spoken(item, ontology):
            anchors.append(Anchor(start, end, item.with_value(CLASS), item.value or join(words)))
        else:
            anchors.append(Anchor(start, end, item))
    rest = [item for item in example.items if item not in used]
    absent = [item for item in rest if is_spoken(item, ontology)]
    return Anchored(example.words, anchors, [item for item in rest if item not in absent], absent)


def anchor(example: Example, ontology: Ontology) -> Anchored:
    """Anchor the items by the tags, or else where each value is spelt, exactly or nearly."""
    if example.spans is not None:
        found = _from_tags(example, example.spans, ontology)
    else:
        located = locate_labels(
            example.items, example.words, ontology, example.now, example.is_hypothesis
        )
        anchors = [Anchor(i, j, item.with_value(CLASS), item.value) for i, j, item in located.spans]
        found = Anchored(example.words, anchors, located.unspoken, located.absent)
    for item in list(found.absent):
        free = set(found.free())
        runs = [
            (_likeness(item, found.words[start:end], ontology.language), start, end)
            for start in free
            for end in range(start + 1, start + 1 + _LONGEST_GUESS)
            if free.issuperset(range(start, end))
        ]
        if runs and max(runs)[0] >= _LEAST_LIKENESS:
            found.place(item, *max(runs)[1:])
    return found
