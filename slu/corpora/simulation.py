"""Simulates recognition errors by sound, for corpora that have no recogniser output."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.languages import family
from slu.domain.locate import locate
from slu.domain.numerals import has_numeral
from slu.domain.text import join, tokens
from slu.graph.combine import combine
from slu.graph.settings import SIMULATED, InputSettings
from slu.graph.utterance import Utterance
from slu.kaldi.nbest import Hypothesis
from slu.values.codes import spell_out
from slu.values.grammar import load_grammar
from slu.values.letters import can_be_spelt, is_often_spelt

_NEIGHBOURS = 8
_RESPELLINGS = 12
_MOST_WORDS = 20_000
# A sentence draws its own rate, since real errors come in bursts.
_RATES = (0.0, 0.1, 0.2, 0.35)
# How many hypotheses an utterance gets, and how much of its rate they then err at together.
_HYPOTHESES = (1, 1, 1, 3, 3, 5)
_SHARED = 0.4
_RATES_OF_SEVERAL = (0.1, 0.2, 0.35, 0.5)
# How often a value is spelt: in a long list of names or codes, and in any other.
_OFTEN_SPELT, _SELDOM_SPELT = 0.5, 0.04
_CUT_SHORT = 0.1
_ERRORS = {"replaced": 0.75, "merged": 0.05, "dropped": 0.1, "added": 0.1}


def common_han() -> str:
    """Return the 3,755 characters of GB 2312's first level."""
    codes = (bytes([row, cell]) for row in range(0xB0, 0xD8) for cell in range(0xA1, 0xFF))
    return "".join(code.decode("gb2312") for code in list(codes)[:3755])


class Simulator:
    """Corrupts sentences, also with words outside the domain, as a real recogniser does."""

    def __init__(self, sentences: Iterable[Sequence[str]], domain: Domain) -> None:
        self.ontology, pronouncer = domain.ontology, domain.pronouncer
        self._spelt_shares = {
            name: _OFTEN_SPELT if is_often_spelt(slot) else _SELDOM_SPELT
            for name, slot in self.ontology.slots.items()
            if slot.closed
        }
        self.known = list(dict.fromkeys(word for each in sentences for word in each))[:_MOST_WORDS]
        others = common_han() if family(pronouncer.language) == "zh" else ""
        self.words = list(dict.fromkeys([*self.known, *others]))
        self.pronouncer = pronouncer
        self.sounds = [pronouncer.phones([word]) for word in self.words]
        self.letters = "".join(word for word in self.known if len(word) > 1)
        self._neighbours = cache(self._find_neighbours)

    def _respell(self, word: str, rng: random.Random) -> str:
        """Change, add or drop one letter of a word, or cut the word in two."""
        at, letter = rng.randrange(len(word)), rng.choice(self.letters)
        middle = rng.choice([letter, letter, "", letter + word[at], f" {word[at]}"])
        return word[:at] + middle + word[at + 1 :]

    def _find_neighbours(self, reference: tuple[str, ...]) -> tuple[list[str], list[float]]:
        """Return what the words could be misrecognised as, weighted by how alike it sounds."""
        phones, text = self.pronouncer.phones(reference), " ".join(reference)
        near = process.extract(phones, self.sounds, scorer=Levenshtein.distance, limit=_NEIGHBOURS)
        edits = {self.words[k]: distance for _, distance, k in near}
        if len(reference[0]) > 2 and self.letters:
            rng = random.Random(text)
            for other in (self._respell(text, rng) for _ in range(_RESPELLINGS)):
                edits[other] = Levenshtein.distance(phones, self.pronouncer.phones(other.split()))
        edits.pop(text, None)
        return list(edits), [0.4**distance for distance in edits.values()]

    def corrupt(self, reference: Sequence[str], rate: float, rng: random.Random) -> list[str]:
        """Replace words with others that sound like them, and merge, drop or add some."""
        position = 0
        hypothesis: list[str] = []
        while position < len(reference):
            is_wrong = rng.random() < rate
            kind = rng.choices(list(_ERRORS), list(_ERRORS.values()))[0] if is_wrong else "kept"
            part = tuple(reference[position : position + 1 + (kind == "merged")])
            position += len(part)
            words, weights = self._neighbours(part) if kind in ("replaced", "merged") else ([], [])
            if words:
                hypothesis += rng.choices(words, weights)[0].split()
            elif kind != "dropped":
                hypothesis += [*part, *[rng.choice(self.known)] * (kind == "added")]
        return hypothesis

    def _spell(self, value: Sequence[str], rng: random.Random) -> list[str]:
        """Spell a value whole, or one word of it, or after saying it. The end may be lost."""
        language, way = self.ontology.language, rng.choice(["whole", "whole", "word", "after"])
        spelt = [rng.randrange(len(value))] if way == "word" else range(len(value))
        words = [*value] if way == "after" else []
        for at, word in enumerate(value):
            is_number = word.isalpha() and has_numeral([word], language)
            if at in spelt and can_be_spelt(word) and not is_number:
                words += tokens(spell_out(word, load_grammar(language), rng), language) or [word]
            else:
                words.append(word)
        return words[: len(words) - len(words) // 4] if rng.random() < _CUT_SHORT else words

    def _say(self, words: Sequence[str], items: Iterable[Item], rng: random.Random) -> list[str]:
        """Return a sentence with some of its listed values spelt."""
        spoken, shares = [*words], self._spelt_shares
        spelt = [item for item in items if rng.random() < shares.get(item.slot or "", 0)]
        for start, end, _ in reversed(locate(spelt, words, self.ontology).spans):
            if all(map(can_be_spelt, words[start:end])):
                spoken[start:end] = self._spell(words[start:end], rng)
        return spoken

    def recognise(
        self, utterance: Utterance, items: Iterable[Item], rng: random.Random
    ) -> Utterance:
        """Return a transcript as one hypothesis with errors, or as a graph of several."""
        words, count = self._say(utterance.graph.best(), items, rng), rng.choice(_HYPOTHESES)
        rate = rng.choice(_RATES if count == 1 else _RATES_OF_SEVERAL)
        if count > 1:
            words, rate = self.corrupt(words, _SHARED * rate, rng), (1 - _SHARED) * rate
        hypotheses = [Hypothesis(join(self.corrupt(words, rate, rng))) for _ in range(count)]
        # Three are as many recognisers, with one vote each. More are one's ranked list.
        settings = InputSettings(weighting="counts" if count == 3 else "scores")
        graph = combine({SIMULATED: hypotheses}, settings, self.pronouncer)
        return replace(utterance, graph=graph, text=hypotheses[0].text)
