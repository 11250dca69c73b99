"""A million place names: CATSLU's own, and new ones spliced from them."""

import random
from pathlib import Path

from msgspec.structs import replace

from slu.domain.ontology import Ontology

SLOT = "终点名称"


def enlarge(lang: Path, target: Path, size: int = 1_000_000) -> None:
    """Write the ontology to `target`, with its list of places grown to `size`."""
    ontology, rng = Ontology.load(lang), random.Random(0)
    real = ontology.slots[SLOT].values
    names = dict.fromkeys(real)
    while len(names) < size:
        one, other = rng.choices(real, k=2)
        names[one[: rng.randint(2, 5)] + other[-rng.randint(2, 5) :]] = None
    large = replace(ontology.slots[SLOT], values=tuple(names))
    slots = {name: large if slot.values == real else slot for name, slot in ontology.slots.items()}
    replace(ontology, slots=slots).save(target)
