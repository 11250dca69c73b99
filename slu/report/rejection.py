"""What saying nothing costs and saves, and which intents are taken for each other."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from slu.domain.meaning import Meaning, parse_meaning
from slu.scoring.semantic import count_meanings

THRESHOLDS = (0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97, 0.99)


def intents(meaning: Meaning) -> Meaning:
    return meaning.changed(lambda items: (item for item in items if item.slot is None))


class TradeOff(NamedTuple):
    """The percentages that one value of `rejection` gives.

    Of the utterances that mean something: those whose intents are `right`, and those `refused`. Of
    the others, if there are any: those `accepted`.
    """

    rejection: float
    right: float
    refused: float
    accepted: float | None


def trade_offs(
    reference: Mapping[str, Meaning], found: Mapping[str, Meaning], details: Mapping[str, Any]
) -> Iterator[TradeOff]:
    """Yield a point for each threshold, if the system tells the domain from other talk."""
    inside, outside = [], []
    for key, expected in reference.items():
        row = details.get(key, {})
        answer = parse_meaning(row["withheld"]) if "withheld" in row else found.get(key, Meaning())
        probability = row.get("in_domain", 1)
        if expected.items:
            inside.append(
                (probability, count_meanings(*map(intents, (expected, answer))).wholly_right)
            )
        else:
            outside.append((probability, bool(answer.items)))
    if not inside or all(probability == 1 for probability, _ in inside + outside):
        return
    for least in THRESHOLDS:
        right, accepted = (
            100 * sum(holds for p, holds in each if p >= least) / max(1, len(each))
            for each in (inside, outside)
        )
        refused = 100 * sum(p < least for p, _ in inside) / len(inside)
        yield TradeOff(least, right, refused, accepted if outside else None)


def confused_intents(
    reference: Mapping[str, Meaning], found: Mapping[str, Meaning]
) -> list[tuple[str, str, int]]:
    """Return the intents that were meant, those that were given, and how often, commonest first."""

    def name(meaning: Meaning) -> str:
        return "; ".join(sorted(map(str, intents(meaning).items))) or "none"

    pairs = ((name(each), name(found.get(key, Meaning()))) for key, each in reference.items())
    return [(*pair, n) for pair, n in Counter(p for p in pairs if p[0] != p[1]).most_common()]
