"""Exact matching of a model's templates. A sentence that they give one meaning gets it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.meaning import Meaning
from slu.domain.parse import Parse, ScoredItem
from slu.domain.tags import Span
from slu.domain.templates import Choice, Part, Template, Value, load_grammars, takes_value
from slu.domain.text import key_of, tokens
from slu.errors import InputError
from slu.graph.utterance import Utterance
from slu.values.reader import resolve_label, slot_reader

_LONGEST_VALUE = 40
_MOST_MEANINGS = 8


class _Placed(NamedTuple):
    """An item with its first and last character, and those of its group."""

    item: Item
    start: int
    end: int
    group: tuple[int, int] | None = None


type _Meaning = tuple[_Placed, ...]
# For each place where a part can end, the meanings that it then has.
type _Matches = dict[int, dict[object, _Meaning]]


def _group_places(meaning: _Meaning) -> list[tuple[int, int]]:
    return sorted({each.group for each in meaning if each.group})


def _key(meaning: _Meaning) -> object:
    return Meaning.of((each.item, each.group and each.group[0]) for each in meaning).key


def _add(matches: _Matches, end: int, meaning: _Meaning) -> None:
    known = matches.setdefault(end, {})
    if len(known) < _MOST_MEANINGS:
        known.setdefault(_key(meaning), meaning)


class _Sentence:
    """Places count the letters of the tokens, as a template's parts need not be whole words."""

    def __init__(self, matcher: "TemplateMatcher", utterance: Utterance) -> None:
        self.matcher, self.domain, self.now = matcher, matcher.domain, utterance.now
        self.text, units = utterance.written(utterance.graph.best(), self.domain.language)
        self.letters = key_of([unit.text for unit in units])
        places = list(accumulate((len(key_of([unit.text])) for unit in units), initial=0))
        # The tokens of one written number share its characters, and are not taken apart.
        self.starts = {
            p: u.start
            for p, u, before in zip(places, units, [None, *units], strict=False)
            if not before or before.start != u.start
        }
        self.ends = {
            p: u.end
            for p, u, after in zip(places[1:], units, [*units[1:], None], strict=False)
            if not after or after.start != u.start
        }
        self._known: dict[tuple[int, int], _Matches] = {}

    def match(self, part: Part, start: int) -> _Matches:
        if isinstance(part, str):
            letters = self.matcher.letters(part)
            is_there = self.letters.startswith(letters, start)
            return {start + len(letters): {(): ()}} if is_there else {}
        if (key := (id(part), start)) not in self._known:
            found = self._known.setdefault(key, {})
            each = (
                self._values(part, start) if isinstance(part, Value) else self._choices(part, start)
            )
            for end, meaning in each:
                _add(found, end, meaning)
        return self._known[key]

    def _values(self, part: Value, start: int) -> Iterator[tuple[int, _Meaning]]:
        ends = [end for end in self.ends if end > start] if start in self.starts else []
        for end in ends[:_LONGEST_VALUE]:
            place = self.starts[start], self.ends[end]
            if item := self._read(part.label, self.text[slice(*place)]):
                yield end, (_Placed(item, *place),)

    def _read(self, label: Item, phrase: str, is_literal: bool = False) -> Item | None:
        """Return the item for a phrase that is listed, of the slot's type, or in the template."""
        domain, item = self.domain, label.with_value(phrase)
        slot = domain.ontology.slots[label.slot or ""]
        if domain.lookup(label.slot, phrase) or is_literal:
            return resolve_label(domain.spell(item), domain.ontology, self.now)
        if named := domain.named_by_part(label.slot, phrase, by_sound=False):
            return label.with_value(named)
        readings = slot_reader(slot, domain.language).read(phrase, self.now) if slot.type else []
        return label.with_value(readings[0].value) if readings else None

    def _choices(self, choice: Choice, start: int) -> Iterator[tuple[int, _Meaning]]:
        for option in choice.options:
            reached: _Matches = {start: {(): ()}}
            for part in option:
                before, reached = reached, {}
                for place, meanings in before.items():
                    for end, more in self.match(part, place).items():
                        for first in meanings.values():
                            for second in more.values():
                                _add(reached, end, first + second)
            for end, meanings in reached.items():
                if (choice.label is None and choice.group is None) or end == start:
                    yield from ((end, meaning) for meaning in meanings.values())
                elif start in self.starts and end in self.ends:
                    words = self.starts[start], self.ends[end]
                    yield from ((end, each) for each in self._marked(choice, words, meanings))

    def _marked(
        self, choice: Choice, words: tuple[int, int], inner: dict[object, _Meaning]
    ) -> Iterator[_Meaning]:
        """Yield the meanings of the words of a labelled part, or of a group."""
        if item := choice.label:
            if takes_value(item, self.domain.ontology):
                item = self._read(item, self.text[slice(*words)], is_literal=True) or item
            yield (_Placed(item, *words),)
            return
        names = [_Placed(name, 0, 0) for name in choice.group or ()]
        for meaning in inner.values():
            yield tuple(each._replace(group=words) for each in (*names, *meaning))


class TemplateMatcher:
    def __init__(self, directory: Path, domain: Domain) -> None:
        self.domain, self.templates = domain, list[Template]()
        self.letters = cache(lambda text: key_of(tokens(text, domain.language)))
        for grammar in load_grammars(directory):
            for sentence in grammar.sentences:
                # The user may have taken a template's slot out of the packed ontology.
                with suppress(InputError):
                    self.templates.append(grammar.parse(sentence, domain.ontology))

    def correct(self, utterance: Utterance, parse: Parse) -> Parse:
        """Return the parse that the templates give a lone sentence, if a system's differs."""
        if not self.templates or not utterance.graph.is_linear or not utterance.graph.best():
            return parse
        sentence, ignored = _Sentence(self, utterance), self.domain.ontology.ignore
        meanings: dict[object, _Meaning] = {}
        for template in self.templates:
            if (
                utterance.context
                and template.context
                and {*template.context} != {*utterance.context}
            ):
                continue
            for meaning in sentence.match(template.body, 0).get(len(sentence.letters), {}).values():
                whole = (*meaning, *(_Placed(item, 0, 0) for item in template.items))
                whole = tuple(each for each in whole if each.item.act not in ignored)
                meanings.setdefault(_key(whole), whole)
        if len(meanings) != 1:
            return parse
        if parse.meaning.key in meanings and not parse.unknown:
            return replace(parse, cuts=())
        (meaning,) = meanings.values()
        return self._parse(meaning, sentence.text)

    def _parse(self, meaning: _Meaning, text: str) -> Parse:
        spans = [Span(start, end, item.label) for item, start, end, _ in meaning if end]
        parse = Parse(text, spans=spans, group_places=_group_places(meaning))
        for number, place in [*enumerate(parse.group_places), (None, None)]:
            parse.scored_items += self.domain.frame(
                ScoredItem(item, text[start:end] or None, 1.0, number)
                for item, start, end, group in meaning
                if group == place
            )
        return parse
