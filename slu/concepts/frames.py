"""The frame converter (Calvo 2013, section 5), driven by the ontology."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from slu.concepts.decoder import Candidate
from slu.concepts.instantiation import Instantiator
from slu.concepts.segments import CLASS, FILLER
from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.parse import ScoredItem

# Two values of one slot are mostly rivals for the same words, which cannot both be this likely.
_SURE = 0.5


class FrameConverter:
    def __init__(self, domain: Domain) -> None:
        self.domain, self.instantiator = domain, Instantiator(domain)

    def item(
        self, concept: Item, value: str | None, text: str, now: datetime, distance: float
    ) -> Item | None:
        """Return a segment's item, or None if it is irrelevant or its words give no value.

        `distance` is the threshold of error elimination, and 0 turns it off.
        """
        if concept == FILLER or not self.domain.allows(concept):
            return None
        if concept.value != CLASS:
            return concept
        slot, spoken = self.domain.ontology.slots.get(concept.slot or ""), concept.with_value(text)
        if not (slot and slot.type) and (value := value or self.domain.lookup(concept.slot, text)):
            return concept.with_value(value)
        if not distance:
            return None if slot and slot.closed else self.instantiator.read(spoken, now)
        repaired = self.instantiator.repair(spoken, now, distance)
        return repaired[0] if repaired else None

    def scored_items(
        self, candidates: Iterable[tuple[Candidate, str]], now: datetime, distance: float
    ) -> tuple[list[ScoredItem], list[ScoredItem]]:
        """Sum the posteriors of (candidate, text) pairs by item, and put the likeliest first.

        The second list has the slots whose words give no value.
        """
        found: dict[Item, ScoredItem] = {}
        unknown: dict[tuple[Item, str], float] = defaultdict(float)
        for (concept, value, _, posterior), text in sorted(
            candidates, key=lambda c: -c[0].posterior
        ):
            if item := self.item(concept, value, text, now, distance):
                _, first_text, earlier, _ = found.get(item) or ScoredItem(item, text or None, 0.0)
                found[item] = ScoredItem(item, first_text, min(1.0, earlier + posterior))
            elif concept.value == CLASS and self.domain.allows(concept):
                unknown[concept.label, text] += posterior
        ranked = sorted(found.values(), key=lambda scored: -scored.confidence)
        return ranked, [ScoredItem(*key, min(1.0, mass)) for key, mass in unknown.items()]


def accept(scored_items: Iterable[ScoredItem], threshold: float) -> list[ScoredItem]:
    """Keep the items above the threshold, from a list with the likeliest first."""
    kept: list[ScoredItem] = []
    for scored in scored_items:
        if scored.confidence <= threshold:
            break
        if scored.confidence > _SURE or all(each.item[:2] != scored.item[:2] for each in kept):
            kept.append(scored)
    return kept
