import pytest

from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.ontology import Ontology, Slot
from slu.scoring.unlisted import unlisted_penalty


def test_a_distance_pays_for_the_unlisted_values_that_it_would_repair():
    slot = Slot(("splint", "sprint", "orange"), {"orange": ["oranges"]})
    references = [[Item("inform", "s", value)] for value in ("splint", "orange")] + [[]] * 93
    penalty = unlisted_penalty(Domain(Ontology("en", slots={"s": slot})), references)
    # Of five unlisted values in a hundred, half are a phone from another. A synonym is no other.
    assert [penalty(0.1), penalty(0.2), penalty(0.5)] == pytest.approx([0, 2.5, 2.5])
