"""Groups in an answer: an utterance is cut where its system says, and each part is read alone."""

import math
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

import msgspec

from slu.domain.items import Item
from slu.domain.meaning import Meaning
from slu.domain.parse import Parse
from slu.domain.tags import Span

_WORTH_TRYING, _SURE = 0.1, 0.999


def _labels(items: Iterable[Item]) -> set[Item]:
    return {item.label for item in items}


def likely_cuts(probabilities: Sequence[float], joints: Container[int]) -> dict[int, float]:
    """Return the cuts that are worth trying, each with its probability and its neighbours'.

    Of neighbours the likeliest cuts, or the one at a connective, which `joints` lists.
    """
    padded, found = [0.0, 0.0, *probabilities[1:], 0.0], {}
    for at in range(1, len(probabilities)):
        total = min(sum(padded[at : at + 3]), _SURE)
        if padded[at] < padded[at + 1] >= padded[at + 2] and total > _WORTH_TRYING:
            place = next((k for k in (at, at - 1, at + 1) if k and k in joints), at)
            found[place] = total
    return {at: p for at, p in found.items() if p > 0.5 or p == max(found.values())}


def _belief(parse: Parse) -> float:
    """Return the probability that an utterance has its likeliest intent."""
    intents = (each.confidence for each in parse.scored_items if each.item.slot is None)
    return parse.in_domain * max(intents, default=1.0) if parse.items else 1 - parse.in_domain


class Grouping(msgspec.Struct, omit_defaults=True):
    """What the training labels show of groups.

    `inside` are the labels that groups have. `alone` are those that make a group even of a whole
    utterance, and `outside` those that stand beside groups.
    """

    inside: list[Item] = []
    alone: list[Item] = []
    outside: list[Item] = []

    @classmethod
    def learn(cls, meanings: Sequence[Meaning]) -> "Grouping":
        inside = Counter(label for each in meanings for g in each.groups for label in _labels(g))
        ungrouped = Counter(label for each in meanings for label in _labels(each.ungrouped))
        beside = Counter(k for each in meanings if each.groups for k in _labels(each.ungrouped))
        has_lone = any(len(each.groups) == 1 for each in meanings)
        alone = inside - ungrouped if has_lone else Counter()
        return cls(*(sorted(each, key=str) for each in (inside, alone, beside - inside)))

    def _own(self, parse: Parse) -> set[Item]:
        return _labels(parse.items).difference(self.outside)

    def lone(self, parse: Parse) -> Parse:
        """Return the parse of an uncut utterance, as one group if its labels call for that."""
        own = self._own(parse)
        deciding = {label for label in own if label.slot is None} or own
        if deciding.isdisjoint(self.alone) or parse.group_places:
            return parse
        return replace(self._merged(parse.text, [(parse, 0)]), extra=parse.extra)

    def joined(self, whole: Parse, parts: Sequence[tuple[Parse, int]], cut: float) -> Parse:
        """Return one parse from those of the parts, each with its place in the whole's text.

        The whole's own stands, unless the parts give two groups, or one where it gives nothing.
        The probability of the `cut` is weighed with how sure each reading is of its intents.
        """
        if not parts:
            return self.lone(whole)
        apart = cut * math.prod(_belief(parse) for parse, _ in parts) ** (2 / len(parts))
        if apart <= (1 - cut) * _belief(whole):
            return self.lone(whole)
        meant = [own for parse, _ in parts if (own := self._own(parse))]
        are_groups = all(any(k.slot is None or k in self.inside for k in own) for own in meant)
        if len(meant) > 1 and are_groups:
            return self._merged(whole.text, parts)
        if len(meant) == 1 and not whole.items:
            return self.lone(self._merged(whole.text, parts, makes_groups=False))
        return self.lone(whole)

    def _merged(
        self, text: str, parts: Sequence[tuple[Parse, int]], makes_groups: bool = True
    ) -> Parse:
        merged = Parse(text, in_domain=max(parse.in_domain for parse, _ in parts))
        merged.calibrated = math.prod(parse.confidence for parse, _ in parts)
        ends = [*(start for _, start in parts[1:]), len(text)]
        for (parse, start), end in zip(parts, ends, strict=True):
            group = len(merged.group_places) if makes_groups and self._own(parse) else None
            merged.group_places += [(start, end)] * (group is not None)
            for name in ("scored_items", "rejected", "unknown"):
                getattr(merged, name).extend(
                    each._replace(group=None if each.item.label in self.outside else group)
                    for each in getattr(parse, name)
                )
            # The part's own best path may not be a piece of the whole's.
            if text.startswith(parse.text, start):
                merged.spans += (Span(a + start, b + start, label) for a, b, label in parse.spans)
        distinct = {(each.item, each.group): each for each in merged.scored_items}
        merged.scored_items = list(distinct.values())
        return merged
