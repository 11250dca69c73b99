"""Items that an utterance might mean, with their mentions on each path."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from slu.domain.items import Item
from slu.domain.text import Token, join
from slu.graph.utterance import Utterance
from slu.linking.matches import Fit
from slu.linking.searches import Read, Spelt
from slu.tagging.ensemble import Path

NO_FIT = Fit(*[math.nan] * len(Fit._fields))


class Mention(NamedTuple):
    """The place of an item on one path, with the evidence for it there.

    `tagged` holds `spans.FEATURES`. `repaired` is true if error elimination would give this value.
    `closeness` is 1 for words that are just the value. A value whose words are on no tagged path
    has them in `elsewhere`, and is placed where they would be on the first. `cut_off` are tokens
    that continue a number of the mention, and so must belong to another item.
    """

    path: int
    start: int
    end: int
    tagged: list[float]
    label_share: float
    repaired: bool
    closeness: float = 1.0
    fit: Fit = NO_FIT
    elsewhere: tuple[str, ...] = ()
    cut_off: tuple[int, ...] = ()

    @property
    def strength(self) -> float:
        """Return a rough score, for ranking the mentions of one item."""
        return self.closeness**3 * (0.2 + self.tagged[0] + self.tagged[1])

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(slots=True)
class Candidate:
    """An item with its best mention on each path, and its posteriors summed over paths.

    `fit` is that of its best mention by sound, and `searched` its best reading or spelling.
    """

    item: Item
    mentions: dict[int, Mention] = field(default_factory=dict)
    classified: float = 0.0
    segmented: float = 0.0
    searched: Read | Spelt | None = None
    best: Mention | None = None
    merit: float = -1.0
    fit: Fit = NO_FIT
    fit_merit: float = -1.0

    def mention(self, new: Mention, probability: float) -> None:
        """Add a mention on a path of the given probability."""
        old, strength = self.mentions.get(new.path), new.strength
        if not old or strength > old.strength:
            self.mentions[new.path] = new
        if (merit := strength * probability**0.3) > self.merit:
            self.best, self.merit = new, merit
        if new.fit is not NO_FIT and merit > self.fit_merit:
            self.fit, self.fit_merit = new.fit, merit

    def overlaps(self, other: "Candidate") -> bool:
        """Tell whether the two share words on the likeliest path that mentions both.

        A reading or a spelling is mentioned only on the paths that have its very words, so it is
        also compared with a mention on another path. So are two values of one slot. A value
        with no words of its own rests on those of the same value under another act.
        """
        if self.item.value and self.item[1:] == other.item[1:] and not (self.best and other.best):
            return True
        for path, one in self.mentions.items():
            if two := other.mentions.get(path):
                return one.overlaps(two)
        are_rivals = self.searched or other.searched or self.item.slot == other.item.slot
        return bool(are_rivals and self.best and other.best and self.best.overlaps(other.best))

    def is_whole(self, others: Sequence["Candidate"]) -> bool:
        """Tell whether other candidates take whatever this one cuts off a number."""
        if not (best := self.best):
            return True
        return all(
            any((m := each.mentions.get(best.path)) and m.start <= at < m.end for each in others)
            for at in best.cut_off
        )


class Candidates(NamedTuple):
    """`replaced` gives the input's own word for each homophone that was put in its graph."""

    utterance: Utterance
    paths: list[Path]
    each: list[Candidate]
    replaced: dict[str, str]

    def written(self, path: int, language: str) -> tuple[str, list[Token]]:
        """Return a path as text, in the input's own words, with its tokens."""
        words = [self.replaced.get(word, word) for word in self.paths[path].tokens]
        return self.utterance.written(words, language)

    def heard(self, mention: Mention, language: str) -> str:
        if mention.elsewhere:
            return join(self.replaced.get(word, word) for word in mention.elsewhere)
        text, units = self.written(mention.path, language)
        return text[units[mention.start].start : units[mention.end - 1].end]

    def words(self, mention: Mention) -> tuple[str, ...]:
        return mention.elsewhere or self.paths[mention.path].tokens[mention.start : mention.end]
