"""Ontology values found by sound in a sentence, and how closely each fits."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from slu.domain import trie
from slu.domain.elimination import Domain
from slu.domain.index import SoundIndex
from slu.domain.pronunciation import Sound
from slu.domain.text import tokens
from slu.linking.confusions import Confusions

_EDIT_RATE = 0.5
_NEAREST_RATE = 0.7
_KEPT = 12


def _leniency(index: SoundIndex) -> float:
    """Return a factor for the edit limit, lower for lists so long that anything matches."""
    return float(min(1, (20_000 / max(1, len(index.forms))) ** 0.25))


class Fit(NamedTuple):
    """How well tokens fit a form. The likelihoods come from the learnt confusions."""

    distance: float
    relative_distance: float
    spelling_distance: float
    relative_spelling: float
    phones: float
    phones_over: float
    gain: float
    likelihood: float
    mean_likelihood: float


class Match(NamedTuple):
    start: int
    end: int
    lexicon: int
    value: str
    fit: Fit


class _Pronounced(NamedTuple):
    sound: Sound
    edges: list[int]
    ids: NDArray[np.int32]


class Matcher:
    def __init__(self, domain: Domain, confusions: Confusions) -> None:
        self.domain, self.confusions = domain, confusions
        self.anywhere = lru_cache(maxsize=1 << 15)(self._anywhere)
        self.nearest = lru_cache(maxsize=1 << 15)(self._nearest)
        self._pronounce = lru_cache(maxsize=1 << 15)(self._pronounce_tokens)
        self._tokens = lru_cache(maxsize=1 << 15)(lambda form: tuple(tokens(form, domain.language)))

    def _pronounce_tokens(self, words: tuple[str, ...]) -> _Pronounced:
        sounds = self.domain.pronouncer.by_token(words)
        sound = tuple(chain.from_iterable(sounds))
        edges = list(accumulate(map(len, sounds), initial=0))
        return _Pronounced(sound, edges, self.confusions.number(phone[0] for phone in sound))

    def _match(
        self, words: tuple[str, ...], start: int, end: int, lexicon: int, form: str, distance: float
    ) -> Match:
        form_words, hypothesis = self._tokens(form), self._pronounce(words)
        form_ids, span_ids = (
            self._pronounce(form_words).ids,
            hypothesis.ids[hypothesis.edges[start] : hypothesis.edges[end]],
        )
        size, letters = max(1, len(form_ids)), "".join(form_words)
        spelling = Levenshtein.distance(letters, "".join(words[start:end]))
        likelihood = self.confusions.evidence(form_ids, span_ids)
        fit = Fit(
            distance,
            distance / size,
            spelling,
            spelling / max(1, len(letters)),
            size,
            len(span_ids) - size,
            size - 2 * distance,
            likelihood,
            likelihood / size,
        )
        return Match(start, end, lexicon, self.domain.closed[lexicon][0].forms[form], fit)

    def _anywhere(self, words: tuple[str, ...]) -> list[Match]:
        """Return each lexicon's exact matches, and the inexact ones that explain most phones."""
        return list(self._search(words)) if self._pronounce(words).sound else []

    def _search(self, words: tuple[str, ...]) -> Iterator[Match]:
        sound, edges, _ = self._pronounce(words)
        is_edge = np.zeros(len(sound) + 1, np.bool_)
        is_edge[edges] = True
        token_at = {edge: position for position, edge in enumerate(edges)}
        for lexicon, (index, _) in enumerate(self.domain.closed):
            by_sound = index.by_sound
            rows = trie.occurrences(
                by_sound.trie, by_sound.costs(sound), is_edge, _EDIT_RATE * _leniency(by_sound)
            )
            rows = rows[np.argsort(2 * rows[:, 3] - rows[:, 4], kind="stable")]
            for entry, first, last, distance, _ in rows[
                (np.arange(len(rows)) < _KEPT) | (rows[:, 3] < 0.5)
            ].tolist():
                form = by_sound.forms[int(entry)]
                yield self._match(
                    words, token_at[int(first)], token_at[int(last)], lexicon, form, distance
                )

    def _nearest(self, words: tuple[str, ...], start: int, end: int, lexicon: int) -> list[Match]:
        """Return the values that error elimination would choose among for a span."""
        sound, edges, _ = self._pronounce(words)
        part, by_sound = sound[edges[start] : edges[end]], self.domain.closed[lexicon][0].by_sound
        if not part:
            return []
        distance, entries = trie.nearest(
            by_sound.trie, by_sound.costs(part), _NEAREST_RATE * _leniency(by_sound) * len(part)
        )
        forms = (by_sound.forms[entry] for entry in sorted(entries)[:_KEPT])
        found = [self._match(words, start, end, lexicon, form, distance) for form in forms]
        return sorted(found, key=lambda match: -match.fit.likelihood)[:3]
