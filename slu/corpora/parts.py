"""A labelled sentence as parts, one for each group. Systems learn from parts, and read parts."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from slu.corpora.datadir import DataDir
from slu.domain.connectives import connective_starts
from slu.domain.items import Item
from slu.domain.locate import Run, written_runs
from slu.domain.meaning import Meaning
from slu.domain.ontology import Ontology
from slu.domain.quantities import FIXED_NOW
from slu.domain.tags import Span, in_units
from slu.domain.text import tokenize
from slu.graph.cutting import ranges

# Against the worth of a value in its own group: a cut at a connective, and each later token.
_AT_CONNECTIVE, _LATER = 0.4, 1e-4


class Transcript(NamedTuple):
    """A text with its items, and their spans of characters if it was tagged."""

    text: str
    items: list[Item]
    spans: list[Span] | None = None
    now: datetime = FIXED_NOW
    is_hypothesis: bool = False

    @classmethod
    def read(cls, data: DataDir, key: str) -> "Transcript":
        return cls(
            data.text.get(key, ""),
            data.semantic.get(key, []),
            data.spans.get(key),
            data.now.get(key, FIXED_NOW),
            key in data.untranscribed,
        )

    def between(self, start: int, end: int, items: list[Item]) -> "Transcript":
        inside = self.spans and [
            Span(max(span.start, start) - start, min(span.end, end) - start, span.label)
            for span in self.spans
            if span.start < end and span.end > start
        ]
        return self._replace(text=self.text[start:end], items=items, spans=inside)


def _search_cuts(values: list[list[list[Run]]], joints: list[int], size: int) -> list[int] | None:
    """Return the cuts that leave most values in their own groups, or None if no place is known.

    `values` has the occurrences of each value of each group.
    """
    starts = {start for group in values for runs in group for start, _ in runs}
    places = sorted({*joints, *starts} - {0})
    best: dict[int, tuple[float, list[int]]] = {0: (0, [])}
    for number, group in enumerate(values, 1):
        before, best = best, {}
        for start, (worth, cuts) in before.items():
            reach = [min((b for a, b in runs if a >= start), default=size + 1) for runs in group]
            for end in [size] if number == len(values) else (p for p in places if p > start):
                held = sum(each <= end for each in reach)
                total = worth + held + _AT_CONNECTIVE * (end in joints) + _LATER * end
                if end not in best or total > best[end][0]:
                    best[end] = total, [*cuts, end]
    return best[size][1][:-1] if best else None


def _cuts(
    meaning: Meaning, words: Sequence[str], extents: list[Span], ontology: Ontology
) -> list[int] | None:
    """Cut between groups: at the last connective there, or else where the earlier one ends."""
    joints = connective_starts(words, ontology.language)
    if len(extents) == len(meaning.groups):
        return [
            max((at for at in joints if one.end <= at <= other.start), default=one.end)
            for one, other in pairwise(extents)
        ]
    values = [[written_runs(item, words, ontology) for item in each] for each in meaning.groups]
    return _search_cuts(values, joints, len(words))


def split(data: DataDir, key: str, ontology: Ontology) -> tuple[list[Transcript], list[int]]:
    """Return a transcript's parts, and the token before which each later part is cut off.

    An ungrouped item goes to the part that has its words, or else to the last. Groups with no
    intents share the sentence's. A sentence whose groups cannot be told apart has no parts.
    """
    whole, meaning = Transcript.read(data, key), data.meanings.get(key, Meaning())
    if len(meaning.groups) < 2:
        return [whole], []
    units = tokenize(whole.text, ontology.language)
    words = [unit.text for unit in units]
    cuts = _cuts(meaning, words, in_units(data.group_spans.get(key, ()), units), ontology)
    if cuts is None or not all(places := ranges(words, cuts, ontology.language)):
        return [], []
    items, tagged = list(map(list, meaning.groups)), in_units(whole.spans or (), units)
    is_shared = all(item.slot for group in meaning.groups for item in group)
    for item in meaning.ungrouped:
        starts = [start for start, _ in written_runs(item, words, ontology)]
        starts += [span.start for span in tagged if span.label in (item, item.label)]
        own = [items[sum(cut <= starts[0] for cut in cuts)]] if starts else items[-1:]
        for each in items if is_shared and not starts and not item.slot else own:
            each.append(item)
    return [
        whole.between(units[place[0]].start, units[place[-1]].end, own)
        for place, own in zip(places, items, strict=True)
    ], cuts
