"""Sentences from outside the domain, so that a network can learn to give no items.

`outside/` has general talk by topic. The topics that the domain itself covers are found with the
pretrained encoder, and left out.
"""

import random
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from slu.corpora.simulation import Simulator
from slu.domain.elimination import Domain
from slu.domain.languages import family
from slu.domain.ontology import Slot
from slu.domain.text import tokens
from slu.schema import read_yaml
from slu.tagging.examples import Example, intents_of
from slu.tagging.features import Sentence
from slu.values.reader import slot_reader

_FOLDER = Path(__file__).with_name("outside")
# The share of small talk that gets a listed value in place of a word, since that proves nothing.
_WITH_VALUE = 0.4
_ERROR_RATES = (0.0, 0.0, 0.2, 0.35)
_READ_OUT = (
    *(Slot(type="code", pattern=each) for each in ("[A-Z]{3,10}", "[A-Z]{1,5}[0-9]{1,7}")),
    Slot(type="number"),
    Slot(type="date"),
)
_READ_OUT_SHARE, _BARE = 0.2, 0.6


@cache
def topics(language: str) -> dict[str, list[tuple[str, ...]]]:
    """Return each topic's sentences: the English ones, and any in the language."""
    found: dict[str, list[tuple[str, ...]]] = {}
    for name in dict.fromkeys(["en", family(language)]):
        path = _FOLDER / f"{name}.yaml"
        for topic, sentences in (read_yaml(path) if path.exists() else {}).items():
            found.setdefault(topic, []).extend(tuple(tokens(each, name)) for each in sentences)
    return found


class Background:
    """Draws examples that mean nothing. Each borrows the context and acoustics of a real one.

    Where the domain's sentences have errors these get some too, or any garble would seem its own.
    """

    def __init__(
        self,
        kept: Sequence[tuple[str, tuple[str, ...]]],
        domain: Domain,
        simulator: Simulator | None,
        examples: Sequence[Example],
    ) -> None:
        self.kept, self.language, self.simulator = kept, domain.language, simulator
        self.lists = [list(index.forms) for index, _ in domain.closed]
        # Where a value can be said alone, letters and numbers that are read out may be one.
        self._takes_bare_values = any(
            end - start > _BARE * len(each.sentence.tokens)
            for each in examples
            for start, end, _ in each.spans
            if not intents_of(each)
        )

    def _read_out(self, rng: random.Random) -> tuple[str, ...]:
        """Return letters, digits, a number or a date, with no sentence around them."""
        phrase = slot_reader(rng.choice(_READ_OUT), self.language).derive(rng)
        return tuple(tokens(phrase[0], self.language)) if phrase else ()

    def draw(self, count: int, like: Sequence[Example], rng: random.Random) -> list[Example]:
        drawn = []
        for topic, words in rng.sample(self.kept, min(count, len(self.kept))):
            if not self._takes_bare_values and rng.random() < _READ_OUT_SHARE:
                words = self._read_out(rng) or words
            elif self.lists and topic.endswith("talk") and rng.random() < _WITH_VALUE:
                value = tokens(rng.choice(rng.choice(self.lists)), self.language)
                at = rng.randrange(len(words) // 2, len(words))
                words = (*words[:at], *value, *words[at + 1 :])
            if self.simulator:
                words = tuple(self.simulator.corrupt(words, rng.choice(_ERROR_RATES), rng)) or words
            sentence = Sentence(words, *rng.choice(like).sentence[1:])
            drawn.append(Example("", sentence, [], [], teaches="classes"))
        return drawn
