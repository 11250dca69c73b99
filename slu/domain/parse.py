"""The result of parsing an utterance."""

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

    `extra` holds what only one kind of system gives.
    """

    text: str
    scored_items: list[ScoredItem] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    rejected: list[ScoredItem] = field(default_factory=list)

    @property
    def items(self) -> list[Item]:
        return [scored.item for scored in self.scored_items]

    def to_json(self, details: bool = False) -> dict[str, Any]:
        brief = {"text": self.text, "items": [scored.to_json() for scored in self.scored_items]}
        if not details:
            return brief
        rejected = [scored.to_json() for scored in self.rejected]
        spans = [[start, end, str(label)] for start, end, label in self.spans]
        return {**brief, "spans": spans, "rejected": rejected, **self.extra}
