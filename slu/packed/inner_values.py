"""Listed values inside words: Küchenlicht, l'entrée, на кухне, Ankara'da."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from rapidfuzz.distance import Prefix

from slu.domain.elimination import Domain
from slu.domain.index import ValueIndex
from slu.domain.languages import COMPOUNDING, STEMMERS, family
from slu.domain.numerals import has_numeral
from slu.domain.text import Token
from slu.graph.utterance import Utterance

# In a longer list, most words hold some value by chance.
_MOST_FORMS = 10_000
# What may join the parts of a compound.
_LINKS = ("", "n", "s", "e", "en", "es")
_SHORTEST, _SHORTEST_BESIDE_UNKNOWN = 3, 4
# These only add endings. Others may also replace a word's last two letters.
_AGGLUTINATIVE = ("fi", "hu", "tr")
_ELIDING = ("ca", "fr", "it")


class _Listed(NamedTuple):
    """A list's words, those that are whole forms, and its words by their stems."""

    words: set[str]
    forms: set[str]
    by_stem: dict[str, set[str]]


class InnerValues:
    def __init__(self, domain: Domain, known: Iterable[str]) -> None:
        """`known` are the words that the system has learnt, which stay as they are."""
        self._domain, self._known, self._language = domain, set(known), family(domain.language)
        self._listed = WeakKeyDictionary[ValueIndex, _Listed]()

    @cached_property
    def _stemmer(self) -> Any:
        import snowballstemmer

        return snowballstemmer.stemmer(STEMMERS[self._language])

    def _list(self, index: ValueIndex) -> _Listed:
        if index not in self._listed:
            each = [index.words(form) for form in index.forms]
            words = {word for form in each for word in form if len(word) >= _SHORTEST}
            listed = _Listed(words, words & {form[0] for form in each if len(form) == 1}, {})
            for word in words if self._language in STEMMERS else ():
                for stem in (word, self._stemmer.stemWord(word)):
                    listed.by_stem.setdefault(stem, set()).add(word)
            self._listed[index] = listed
        return self._listed[index]

    def open(self, utterance: Utterance) -> Utterance:
        """Return the utterance with each word that holds a listed one cut up, or uninflected."""
        if self._language not in (*STEMMERS, *COMPOUNDING, *_ELIDING):
            return utterance
        indexes = (index.whole for index, _ in self._domain.closed)
        lists = [self._list(index) for index in indexes if len(index.forms) <= _MOST_FORMS]
        parts = {
            word: found
            for word in utterance.graph.words[1:]
            if not self._is_known(word, lists) and (found := self._parts(word, lists))
        }
        if not parts:
            return utterance
        spelt = {word: [part.text for part in each] for word, each in parts.items()}
        graph = utterance.graph.respelt(lambda word: spelt.get(word, [word]))
        return replace(utterance, graph=graph, parts=parts)

    def _is_known(self, word: str, lists: Collection[_Listed]) -> bool:
        return word in self._known or any(word in each.words for each in lists)

    def _parts(self, word: str, lists: Collection[_Listed]) -> list[Token]:
        if "'" in word:
            before, _, after = word.partition("'")
            if any(before in each.words for each in lists):
                return [Token(before, 0, len(before))]
            if any(after in each.words for each in lists):
                return [Token(before, 0, len(before)), Token(after, len(before) + 1, len(word))]
        if has_numeral([word], self._domain.language):
            return []
        found = self._uninflected(word, lists) if self._language in STEMMERS else []
        return found or (self._compound(word, lists) if self._language in COMPOUNDING else [])

    def _uninflected(self, word: str, lists: Collection[_Listed]) -> list[Token]:
        stem, changed = self._stemmer.stemWord(word), 1 if self._language in _AGGLUTINATIVE else 2
        alike = {
            listed
            for each in lists
            for listed in each.by_stem.get(stem, ())
            if Prefix.similarity(word, listed) >= max(_SHORTEST, len(listed) - changed)
        }
        return [Token(alike.pop(), 0, len(word))] if len(alike) == 1 else []

    def _compound(self, word: str, lists: Collection[_Listed]) -> list[Token]:
        """A value may qualify any word. An unknown word before it makes another thing of it."""
        options = []
        for end in range(_SHORTEST, len(word) - _SHORTEST + 1):
            first = word[:end]
            for start in (end + len(link) for link in _LINKS if word.startswith(link, end)):
                rest, is_value = word[start:], any(first in each.forms for each in lists)
                is_known = len(rest) >= _SHORTEST and self._is_known(rest, lists)
                tails = (rest[k:] for k in range(len(rest) - _SHORTEST_BESIDE_UNKNOWN + 1))
                is_likely = min(end, len(rest)) >= _SHORTEST_BESIDE_UNKNOWN or any(
                    self._is_known(tail, lists) for tail in tails
                )
                ends_in_value = any(rest in each.forms for each in lists)
                if (is_value and (is_known or is_likely)) or (
                    ends_in_value and end >= _SHORTEST_BESIDE_UNKNOWN and first in self._known
                ):
                    pieces = [Token(first, 0, end), Token(rest, start, len(word))]
                    options.append((is_known, end, pieces))
        return max(options, key=lambda option: option[:2])[2] if options else []
