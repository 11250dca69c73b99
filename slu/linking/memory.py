"""Features that count how often similar candidates were right in training."""

import math
from collections.abc import Iterator

from slu.linking.candidates import Candidate, Candidates

FILE = "memory.json"
_VIEWS = ("item", "heard", "sentence", "label_heard", "label_intent")
FEATURES = tuple(f"{view}_{figure}" for view in _VIEWS for figure in ("rate", "right"))
NEW_VALUE = {name: math.nan if name.endswith("rate") else 0 for name in FEATURES[:-4]}

type Keys = tuple[str, ...]


def keys(found: Candidates) -> list[Keys]:
    intents = (each for each in found.each if each.item.slot is None and each.classified > 0.3)
    intent = max(intents, key=lambda each: each.classified, default=None)
    return [_keys(each, found, intent.item.act if intent else "") for each in found.each]


def _keys(candidate: Candidate, found: Candidates, intent: str) -> Keys:
    item, best = str(candidate.item), candidate.best
    words = " ".join(found.words(best)) if best else ""
    before = found.paths[best.path].tokens[max(0, best.start - 2) : best.start] if best else ()
    closeness = "=" if best and best.closeness == 1 and not best.fit.spelling_distance > 0 else "~"
    return (
        f"{item}{closeness}",
        f"{item}<{words}",
        f"{item}:{' '.join(found.paths[0].tokens)}",
        f"{candidate.item.label}{closeness}>{' '.join(before)}",
        f"{candidate.item.label}{closeness}&{intent}",
    )


class Memory:
    def __init__(self, table: dict[str, list[int]]) -> None:
        """`table` holds how often each key was right, and how often it was proposed."""
        self.table = table

    def recall(self, each: Keys) -> Iterator[float]:
        for key in each:
            right, proposed = self.table.get(key, (0, 0))
            yield (right + 0.25) / (proposed + 0.5) if proposed else math.nan
            yield right
