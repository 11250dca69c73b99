"""The frame converter (Calvo 2013, section 5), driven by the ontology."""

from collections.abc import Iterable

from slu.concepts.decoder import Candidate
from slu.concepts.segments import CLASS, FILLER
from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.parse import ScoredItem

# Two values of one slot are mostly rivals for the same words, which cannot both be this likely.
_SURE = 0.5


class FrameConverter:
    def __init__(self, domain: Domain, error_elimination: float) -> None:
        self.domain, self.threshold = domain, error_elimination

    def item(self, concept: Item, value: str | None, text: str) -> Item | None:
        """Return a segment's item, or None if it is irrelevant or its value is rejected."""
        if concept == FILLER or concept.act in self.domain.ontology.ignore:
            return None
        if concept.value != CLASS:
            return concept
        if value := value or self.domain.lookup(concept.slot, text):
            return concept.with_value(value)
        slot = self.domain.ontology.slots.get(concept.slot or "")
        if not slot or not slot.closed:
            return concept.with_value(text)
        mended = self.threshold and self.domain.recover(concept.with_value(text), self.threshold)
        return mended[0] if mended else None

    def scored_items(self, candidates: Iterable[tuple[Candidate, str]]) -> list[ScoredItem]:
        """Sum the posteriors of (candidate, text) pairs by item, and put the likeliest first."""
        found: dict[Item, ScoredItem] = {}
        for candidate, text in sorted(candidates, key=lambda each: -each[0].posterior):
            if item := self.item(candidate.concept, candidate.value, text):
                _, first_text, earlier = found.get(item) or (item, text or None, 0.0)
                found[item] = ScoredItem(item, first_text, min(1.0, earlier + candidate.posterior))
        return sorted(found.values(), key=lambda scored: -scored.confidence)


def accept(scored_items: Iterable[ScoredItem], threshold: float) -> list[ScoredItem]:
    """Keep the items above the threshold, from a list with the likeliest first."""
    kept: list[ScoredItem] = []
    for scored in scored_items:
        if scored.confidence <= threshold:
            break
        if scored.confidence > _SURE or all(each.item[:2] != scored.item[:2] for each in kept):
            kept.append(scored)
    return kept
