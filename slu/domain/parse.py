"""The result of parsing an utterance."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from slu.domain.items import Item
from slu.domain.meaning import Meaning
from slu.domain.tags import Span

# A candidate that is less likely than this did not come close.
LEAST_REJECTED = 0.1

# A system's thresholds and scales, as tuned for one input.
type Parameters = dict[str, float]


class ScoredItem(NamedTuple):
    """An item, the words that it was read from (if any), and how likely it is to be right."""

    item: Item
    heard: str | None
    confidence: float
    group: int | None = None

    def to_json(self) -> dict[str, Any]:
        own = {"heard": self.heard, "group": self.group, "confidence": round(self.confidence, 4)}
        return self.item._asdict() | own


@dataclass
class Parse:
    """A system's result. `spans` count characters of `text`, and `rejected` items fell just short.

    `unknown` are slots whose words name no listed or readable value: their items have no value.
    `extra` holds what only one kind of system gives. `in_domain` is the probability that the
    utterance is of the domain at all, and `cuts` that a new part starts at each token of the best
    path. `group_places` are the characters of each group. `calibrated` overrides `confidence`.
    """

    text: str
    scored_items: list[ScoredItem] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    rejected: list[ScoredItem] = field(default_factory=list)
    unknown: list[ScoredItem] = field(default_factory=list)
    in_domain: float = 1.0
    cuts: Sequence[float] = ()
    group_places: list[tuple[int, int]] = field(default_factory=list)
    calibrated: float | None = None

    @property
    def meaning(self) -> Meaning:
        return Meaning.of((each.item, each.group) for each in self.scored_items)

    @property
    def items(self) -> list[Item]:
        return [scored.item for scored in self.scored_items]

    @property
    def confidence(self) -> float:
        """The probability that the whole meaning is right, if items err independently.

        A rejected rival for the same words or the same place in the frame is counted already, in
        the confidence of the item that beat it.
        """
        if "error" in self.extra:
            return 0.0
        if self.calibrated is not None:
            return self.calibrated
        words = {each.heard for each in self.scored_items} - {None}
        slots = {each.item.slot for each in self.scored_items}
        missed = (
            1 - each.confidence
            for each in self.rejected
            if each.heard not in words and each.item.slot not in slots
        )
        right = math.prod([*(each.confidence for each in self.scored_items), *missed], start=1.0)
        return self.in_domain * right + (1 - self.in_domain) * (not self.scored_items)

    def unless_outside(self, least: float) -> "Parse":
        """Return the parse, or one with no items if `in_domain` is below `least`.

        The items that it then withholds are kept in `extra`, for the report's curve.
        """
        if self.in_domain >= least or not (self.scored_items or self.unknown):
            return self
        withheld = self.extra | {"withheld": str(self.meaning)}
        empty = Parse(self.text, [], [], withheld, in_domain=self.in_domain, cuts=self.cuts)
        return replace(empty, calibrated=1 - self.in_domain)

    def _offsets(self, each: list[ScoredItem]) -> Iterator[dict[str, int | None]]:
        """Yield where each item's words are in `text`: nowhere if they are on another path."""
        free = list(self.spans)
        for item, words, _, group in each:
            first, last = (0, len(self.text)) if group is None else self.group_places[group]
            own = [
                s for s in free if self.text[s.start : s.end] == words and first <= s.start < last
            ]
            # Error elimination may have moved the value to another slot than its span's.
            span = min(own, key=lambda span: span.label != item.label, default=None)
            if span:
                free.remove(span)
            yield {"start": span.start if span else None, "end": span.end if span else None}

    def to_json(self, details: bool = False) -> dict[str, Any]:
        placed = zip(self.scored_items, self._offsets(self.scored_items), strict=True)
        unknown = zip(self.unknown, self._offsets(self.unknown), strict=True)
        brief = {
            "text": self.text,
            "confidence": round(self.confidence, 4),
            "items": [each.to_json() | offsets for each, offsets in placed],
            "unknown": [
                {"act": item.act, "slot": item.slot, "heard": words, "group": group} | offsets
                for (item, words, _, group), offsets in unknown
            ],
        }
        if not details:
            return brief
        rejected = [scored.to_json() for scored in self.rejected]
        spans = [[start, end, str(label)] for start, end, label in self.spans]
        more = {"spans": spans, "rejected": rejected, "in_domain": round(self.in_domain, 4)}
        return brief | more | self.extra
