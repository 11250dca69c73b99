"""From the words of a slot to its value (Calvo 2013, section 5), for every system."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import product
from weakref import WeakKeyDictionary

import regex

from slu.domain.elimination import Domain
from slu.domain.index import ValueIndex
from slu.domain.items import Item
from slu.domain.numerals import changes_digits, continues_numeral, is_code
from slu.domain.ontology import Ontology
from slu.domain.tags import Span
from slu.domain.text import key_of, tokens
from slu.graph.wordgraph import Sentence, WordGraph
from slu.values.phrases import is_spelling, may_be_spelt, phrases, spelt_value
from slu.values.reader import resolve_label, slot_reader
from slu.values.search import TypedSearch
from slu.values.spelling import PRICES, SpellingIndex

# An item, and the share of its phones or letters that had to be repaired.
type Repair = tuple[Item, float]

_WIDENINGS = sorted(product(range(3), repeat=2), key=sum)
_DIGIT = regex.compile(r"\d")


def _instantiate(item: Item, ontology: Ontology, now: datetime) -> Item | None:
    slot = ontology.slots.get(item.slot or "")
    if not (item.value and slot and slot.type) or item.value in slot.unspoken:
        return item
    # The ontology may write a value as it resolves. A speaker's bare "20" is no duration.
    if any(item.value in (value, *synonyms) for value, synonyms in slot.synonyms.items()):
        return resolve_label(item, ontology, now)
    readings = slot_reader(slot, ontology.language).read(item.value, now)
    return item.with_value(readings[0].value) if readings else None


class Instantiator:
    def __init__(self, domain: Domain) -> None:
        self.domain, self._typed = domain, domain.ontology.typed
        self._by_sound = TypedSearch(domain.ontology, domain.pronouncer)
        self._spellings = WeakKeyDictionary[ValueIndex, SpellingIndex]()
        self._read_by_sound = lru_cache(maxsize=1 << 12)(self._search)

    def read(self, item: Item, now: datetime) -> Item | None:
        """Return the item that words give with no repair, or None for an unreadable phrase.

        The words stand in the value's place. Those of a closed slot may be in no list.
        """
        return _instantiate(self.domain.spell(item), self.domain.ontology, now)

    def repair(self, item: Item, now: datetime, threshold: float) -> Repair | None:
        """Return the item that words give after error elimination, or None if they give none."""
        if item.slot in self._typed:
            found = self.read(item, now) or self._read_by_sound(item, now)
            return (found, 0.0) if found else None
        return self._recover(item, threshold)

    def eliminate_errors(self, items: Iterable[Item], threshold: float) -> list[Item]:
        """Repair each closed slot's value by sound or spelling, or drop it."""
        recovered = (self._recover(item, threshold) for item in items)
        return list(dict.fromkeys(found[0] for found in recovered if found))

    def _recover(self, item: Item, threshold: float) -> Repair | None:
        recovered = self.domain.recover(item, threshold)
        if recovered and not recovered[1]:
            return recovered
        spelt = self._read_spelling(item)
        return spelt if spelt and spelt[1] <= threshold else recovered

    def _search(self, item: Item, now: datetime) -> Item | None:
        """Read a typed phrase in which a word stands for one that sounds like it."""
        # Digits are no mishearing, and as tokens 20:15 would be the number 2015.
        if not (item.slot and item.value) or _DIGIT.search(item.value):
            return None
        words = tokens(item.value, self.domain.language)
        found = self._by_sound.search(WordGraph.from_tokens(words), now, [item.slot])[item.slot]
        whole = [each for each in found if len(each.words) == len(words)]
        return item.with_value(min(whole, key=lambda each: each.cost).value) if whole else None

    def _read_spelling(self, item: Item) -> Repair | None:
        index, language = self.domain.indexes.get(item.slot or ""), self.domain.language
        words = tuple(tokens(item.value or "", language))
        if not index or not may_be_spelt(words):
            return None
        if index.whole not in self._spellings:
            self._spellings[index.whole] = SpellingIndex(index.forms, language)
        found = spelt_value(self._spellings[index.whole], words)
        if not found or changes_digits(words, found.value, language):
            return None
        if not is_code(found.value) and not is_spelling(found, language):
            return None
        edits = found.cost / PRICES.replaced
        return item.with_value(found.value), edits / sum(map(str.isalnum, found.value))

    def whole_spans(self, spans: Iterable[Span], words: Sentence, now: datetime) -> list[Span]:
        """Widen spans of tokens to whole phrases, and join those that are parts of one phrase.

        A span grows over untagged words, and over spans of its own label.
        """
        waiting, done = list(spans), list[Span]()
        while waiting:
            span = waiting.pop(0)
            least = done[-1].end if done else 0
            most = next((each.start for each in waiting if each.label != span.label), len(words))
            if span.label.slot in self._typed:
                inner = {at for each in waiting for at in range(each.start + 1, each.end)}
                span = self._whole_phrase(span, words, now, range(least, most + 1), inner)
            elif self.domain.is_closed(span.label.slot):
                span = self._whole_form(span, words, least, most)
                span = self._whole_numeral(span, words, least, most)
            while waiting and waiting[0].start < span.end:
                span = span._replace(end=max(span.end, waiting.pop(0).end))
            done.append(span)
        return done

    def _whole_phrase(
        self, span: Span, words: Sentence, now: datetime, room: range, inner: set[int]
    ) -> Span:
        """Return the best phrase that holds a span, is within `room`, and cuts no other span."""
        reader = slot_reader(self._typed[span.label.slot or ""], self.domain.language)
        for start, end, *_ in phrases(reader, words, now):
            is_free = start in room and end in room and end not in inner
            if is_free and start <= span.start and end >= span.end:
                return Span(start, end, span.label)
        return span

    def _whole_form(self, span: Span, words: Sequence[str], least: int, most: int) -> Span:
        """Widen a span that is in no list by a few words, if that makes it a listed form."""
        index = self.domain.indexes.get(span.label.slot or "")
        for before, after in _WIDENINGS:
            start, end = span.start - before, span.end + after
            if (
                index
                and least <= start
                and end <= most
                and key_of(words[start:end]) in index.by_key
            ):
                return Span(start, end, span.label)
        return span

    def _whole_numeral(self, span: Span, words: Sequence[str], least: int, most: int) -> Span:
        """Keep "six hundred" from being taken for a listed "six", and "b minus" for "b"."""
        start, end, label = span
        language = self.domain.language
        while end < most and continues_numeral(words[end - 1], words[end], language):
            end += 1
        while start > least and continues_numeral(words[start - 1], words[start], language):
            start -= 1
        return Span(start, end, label)
