"""The result of parsing an utterance."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from slu.domain.items import Item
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

    def to_json(self) -> dict[str, Any]:
        confidence = round(self.confidence, 4)
        return {**self.item._asdict(), "heard": self.heard, "confidence": confidence}


@dataclass
class Parse:
    """A system's result. `spans` count characters of `text`, and `rejected` items fell just short.

    `unknown` are slots whose words name no listed or readable value: their items have no value.
    `extra` holds what only one kind of system gives.
    """

    text: str
    scored_items: list[ScoredItem] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    rejected: list[ScoredItem] = field(default_factory=list)
    unknown: list[ScoredItem] = field(default_factory=list)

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
        words = {each.heard for each in self.scored_items} - {None}
        slots = {each.item.slot for each in self.scored_items}
        missed = (
            1 - each.confidence
            for each in self.rejected
            if each.heard not in words and each.item.slot not in slots
        )
        return math.prod([*(each.confidence for each in self.scored_items), *missed], start=1.0)

    def _offsets(self, each: list[ScoredItem]) -> Iterator[dict[str, int | None]]:
        """Yield where each item's words are in `text`: nowhere if they are on another path."""
        free = list(self.spans)
        for item, words, _ in each:
            own = [span for span in free if self.text[span.start : span.end] == words]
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
                {"act": item.act, "slot": item.slot, "heard": words} | offsets
                for (item, words, _), offsets in unknown
            ],
        }
        if not details:
            return brief
        rejected = [scored.to_json() for scored in self.rejected]
        spans = [[start, end, str(label)] for start, end, label in self.spans]
        return {**brief, "spans": spans, "rejected": rejected, **self.extra}
