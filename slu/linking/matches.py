"""Ontology values found by sound in a sentence, and how closely each fits."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import regex
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from slu.domain import trie
from slu.domain.elimination import Domain
from slu.domain.index import SoundIndex, ValueIndex
from slu.domain.pronunciation import Sound
from slu.domain.text import join, match_key, tokens
from slu.linking.confusions import Confusions
from slu.linking.numbers import renumbers

_EDIT_RATE = 0.5
_NEAREST_RATE = 0.7
_KEPT = 12
_MOST_WORDS = 8
_INNER_MARK = regex.compile(r"(?<=\p{L})[/*_&@|\\]+(?=\p{L})")
_CACHED = 1 << 16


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
    value: str
    fit: Fit


class _Pronounced(NamedTuple):
    sound: Sound
    edges: list[int]
    ids: NDArray[np.int32]


class Matcher:
    def __init__(self, domain: Domain, confusions: Confusions, minds_symbols: bool = True) -> None:
        """With `minds_symbols`, no match changes a number or a symbol, and marks may go unsaid."""
        self.domain, self.confusions, self.minds_symbols = domain, confusions, minds_symbols
        # A request may bring a list of its own, whose matches go when it does.
        self._known: WeakKeyDictionary[ValueIndex, dict[object, list[Match]]] = WeakKeyDictionary()
        self._marked: WeakKeyDictionary[ValueIndex, dict[str, str]] = WeakKeyDictionary()
        self._pronounce = lru_cache(maxsize=1 << 15)(self._pronounce_tokens)
        self._tokens = lru_cache(maxsize=1 << 15)(lambda form: tuple(tokens(form, domain.language)))

    def _pronounce_tokens(self, words: tuple[str, ...]) -> _Pronounced:
        sounds = self.domain.pronouncer.by_token(words)
        sound = tuple(chain.from_iterable(sounds))
        edges = list(accumulate(map(len, sounds), initial=0))
        return _Pronounced(sound, edges, self.confusions.number(phone[0] for phone in sound))

    def _cached(
        self, index: ValueIndex, key: object, find: Callable[[], Iterable[Match]]
    ) -> list[Match]:
        known = self._known.setdefault(index, {})
        if key not in known:
            if len(known) == _CACHED:
                known.clear()
            known[key] = list(find())
        return known[key]

    def _fit(
        self, words: tuple[str, ...], start: int, end: int, form: tuple[str, ...], distance: float
    ) -> Fit:
        hypothesis, form_ids = self._pronounce(words), self._pronounce(form).ids
        span_ids = hypothesis.ids[hypothesis.edges[start] : hypothesis.edges[end]]
        size, letters = max(1, len(form_ids)), "".join(form)
        spelling = Levenshtein.distance(letters, "".join(words[start:end]))
        likelihood = self.confusions.evidence(form_ids, span_ids)
        return Fit(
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

    def _match(
        self,
        words: tuple[str, ...],
        start: int,
        end: int,
        index: ValueIndex,
        form: str,
        distance: float,
    ) -> Match | None:
        form_words = self._tokens(form)
        fit = self._fit(words, start, end, form_words, distance)
        is_checked = self.minds_symbols and fit.spelling_distance
        if is_checked and renumbers(words, start, end, form_words, self.domain.pronouncer):
            return None
        return Match(start, end, index.forms[form], fit)

    def anywhere(self, words: tuple[str, ...], index: ValueIndex) -> list[Match]:
        """Return a list's exact matches, and the inexact ones that explain most phones."""
        return self._cached(index, words, lambda: self._anywhere(words, index))

    def _anywhere(self, words: tuple[str, ...], index: ValueIndex) -> Iterator[Match]:
        sound, edges, _ = self._pronounce(words)
        if not sound:
            return
        is_edge = np.zeros(len(sound) + 1, np.bool_)
        is_edge[edges] = True
        token_at = {edge: position for position, edge in enumerate(edges)}
        by_sound = index.by_sound
        if self.minds_symbols:
            yield from self._without_marks(words, index)
        rows = trie.occurrences(
            by_sound.trie, by_sound.costs(sound), is_edge, _EDIT_RATE * _leniency(by_sound)
        )
        rows = rows[np.argsort(2 * rows[:, 3] - rows[:, 4], kind="stable")]
        for entry, first, last, distance, _ in rows[
            (np.arange(len(rows)) < _KEPT) | (rows[:, 3] < 0.5)
        ].tolist():
            place, form = (token_at[int(first)], token_at[int(last)]), by_sound.forms[int(entry)]
            if match := self._match(words, *place, index, form, distance):
                yield match

    def _without_marks(self, words: tuple[str, ...], index: ValueIndex) -> Iterator[Match]:
        """Yield as exact the forms that lack only a mark between letters: "ac dc" for AC/DC."""
        if index.whole not in self._marked:
            language = self.domain.language
            self._marked[index.whole] = {
                match_key(_INNER_MARK.sub("", form), language): form
                for form in index.forms
                if _INNER_MARK.search(form)
            }
        marked = self._marked[index.whole]
        for start in range(len(words) if marked else 0):
            for end in range(start + 1, min(len(words), start + _MOST_WORDS) + 1):
                if form := marked.get("".join(words[start:end])):
                    fit = self._fit(words, start, end, words[start:end], 0)
                    yield Match(start, end, index.forms[form], fit)

    def by_part(
        self, words: tuple[str, ...], start: int, end: int, index: ValueIndex
    ) -> list[Match]:
        """Return as exact the one name that a span is a part of, if there is one."""
        part = words[start:end]
        value = not index.lookup(join(part)) and index.named_by_part(part)
        return [Match(start, end, value, self._fit(words, start, end, part, 0))] if value else []

    def nearest(
        self, words: tuple[str, ...], start: int, end: int, index: ValueIndex
    ) -> list[Match]:
        """Return the values that error elimination would choose among for a span."""
        key = words, start, end
        return self._cached(index, key, lambda: self._nearest(*key, index))

    def _nearest(
        self, words: tuple[str, ...], start: int, end: int, index: ValueIndex
    ) -> list[Match]:
        sound, edges, _ = self._pronounce(words)
        part, by_sound = sound[edges[start] : edges[end]], index.by_sound
        if not part:
            return []
        distance, entries = trie.nearest(
            by_sound.trie, by_sound.costs(part), _NEAREST_RATE * _leniency(by_sound) * len(part)
        )
        forms = (by_sound.forms[entry] for entry in sorted(entries)[:_KEPT])
        found = [self._match(words, start, end, index, form, distance) for form in forms]
        return sorted(filter(None, found), key=lambda match: -match.fit.likelihood)[:3]
