"""Training examples for an open world: values that the list lacks, and values that are new.

Each fold's utterances are parsed a second time, in a domain whose lists have lost some values and
gained some made-up ones. Generated sentences also get made-up values in place of their own.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec

from slu.corpora.simulation import common_han
from slu.corpora.utterances import Training
from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.languages import family
from slu.domain.locate import locate
from slu.domain.ontology import Slot
from slu.domain.text import join, tokens
from slu.graph.utterance import Utterance
from slu.graph.wordgraph import WordGraph
from slu.values.reader import resolve_label, slot_reader

# The share of each list that is taken out, and the share that is added.
_CHANGED = 0.25
_LEAST_ADDED, _MOST_ADDED = 2, 100
# A changed list is pronounced anew, so of a huge one only these and the values in use are kept.
_MOST_KEPT = 30_000
# Real utterances show how often a value is unlisted, so few of them are used again.
_REAL_SHARE = 0.15
_MOST_MADE_UP = 400
# A made-up value that is nearer than this to a listed one, by sound, would be an error of it.
_TOO_NEAR = 0.25
_ATTEMPTS = 10
_COMPOUNDS = 0.25
_MISRECOGNISED = 0.4


class Labelled(NamedTuple):
    """`items` are resolved. A generated sentence also has its labels as they were `written`."""

    utterance: Utterance
    transcript: str
    items: set[Item]
    fold: int
    written: Sequence[Item] | None


class _Inventor:
    """Makes up values from the pieces of real ones, so that they are like them to any degree."""

    def __init__(self, training: Training, rng: random.Random) -> None:
        self.training, self.domain, self.rng = training, training.domain, rng
        self.characters = common_han() if family(self.domain.language) == "zh" else ""

    @property
    def words(self) -> list[str]:
        return self.training.simulator.known

    def _word(self, like: str, others: Sequence[str]) -> str:
        if len(like) == 1 and like in self.characters:
            return self.rng.choice(self.characters)
        first, second = self.rng.sample([like, self.rng.choice(others)], 2)
        return first[: self.rng.randint(1, len(first))] + second[self.rng.randrange(len(second)) :]

    def phrase(self, slot: Slot) -> str:
        """Return one of a slot's values with one word or more changed."""
        language = self.domain.language
        one, other = (tokens(self.rng.choice(slot.values or self.words), language) for _ in "12")
        words, share = one or [self.rng.choice(self.words)], self.rng.choice([0.5, 1])
        changed = self.rng.randrange(len(words))
        pieces = self.rng.choice([other or self.words, self.words])
        return join(
            self._word(word, pieces) if at == changed or self.rng.random() < share else word
            for at, word in enumerate(words)
        )

    def compound(self, slot: Slot) -> str:
        """Return a new value of an open slot. It may start with a listed one: "garden hose"."""
        closed = [self.domain.ontology.slots[names[0]] for _, names in self.domain.closed]
        if not closed or self.rng.random() > _COMPOUNDS:
            return self.phrase(slot)
        last = tokens(self.phrase(slot), self.domain.language)[-1:]
        return join(
            [*tokens(self.rng.choice(self.rng.choice(closed).values), self.domain.language), *last]
        )

    def unlisted(self, name: str) -> str | None:
        """Return a phrase that is no value of a closed slot, nor an error of one."""
        slot, index = self.domain.ontology.slots[name], self.domain.indexes[name]
        phrases = (self.phrase(slot) for _ in range(_ATTEMPTS))
        return next((each for each in phrases if not index.nearest(each, _TOO_NEAR)), None)

    def out_of_range(self, slot: Slot, utterance: Utterance) -> str | None:
        """Return a phrase of a slot's type that its range leaves no value for."""
        reader = slot_reader(slot, self.domain.language)
        unbounded = slot_reader(Slot(type=slot.type), self.domain.language)
        drawn = (unbounded.derive(self.rng, utterance.now) for _ in range(_ATTEMPTS))
        phrases = (each[0] for each in drawn if each)
        return next((each for each in phrases if not reader.read(each, utterance.now)), None)


def _change_lists(
    labelled: Sequence[Labelled], inventor: _Inventor, rng: random.Random
) -> tuple[Domain, set[tuple[str, str]], dict[str, list[str]]]:
    """Return the changed domain, the slots and values that it lost, and those that it gained."""
    domain, used = inventor.domain, {item.value for each in labelled for item in each.items}
    slots, lost, gained = dict(domain.ontology.slots), set(), {}
    is_generated = any(each.written for each in labelled)
    for index, names in domain.closed:
        slot, spoken = slots[names[0]], list(dict.fromkeys(index.forms.values()))
        out = set(rng.sample(spoken, round(_CHANGED * len(spoken))))
        count = min(max(_LEAST_ADDED, len(out)), _MOST_ADDED) * is_generated
        out |= {value for value in spoken[_MOST_KEPT:] if value not in used}
        added = list(filter(None, (inventor.unlisted(names[0]) for _ in range(count))))
        changed = msgspec.structs.replace(
            slot,
            values=(*(value for value in slot.values if value not in out), *dict.fromkeys(added)),
            synonyms={value: each for value, each in slot.synonyms.items() if value not in out},
        )
        for name in names:
            slots[name], gained[name] = changed, added
            lost |= {(name, value) for value in out & used}
    if not domain.closed:
        return domain, lost, gained
    return Domain(msgspec.structs.replace(domain.ontology, slots=slots)), lost, gained


def _with_new_value(
    labelled: Labelled, inventor: _Inventor, gained: dict[str, list[str]], rng: random.Random
) -> Labelled | None:
    """Return a generated sentence with one value replaced by a made-up one, listed or not."""
    ontology, utterance = inventor.domain.ontology, labelled.utterance
    words = tokens(labelled.transcript, ontology.language)
    if not (spans := locate(labelled.written or (), words, ontology).spans):
        return None
    start, end, old = rng.choice(spans)
    name = old.slot or ""
    slot, is_right = ontology.slots.get(name, Slot(open=True)), False
    if slot.type:
        phrase = inventor.out_of_range(slot, utterance) if slot.range else None
    elif slot.open:
        phrase, is_right = inventor.compound(slot), True
    elif gained.get(name) and rng.random() < 0.5:
        phrase, is_right = rng.choice(gained[name]), True
    else:
        phrase = inventor.unlisted(name) if name in gained else None
    if not phrase or (not is_right and phrase in gained.get(name, ())):
        return None
    words[start:end] = tokens(phrase, ontology.language)
    items = labelled.items - {resolve_label(old, ontology, utterance.now)}
    items |= {old.with_value(phrase)} if is_right else set()
    changed = replace(utterance, graph=WordGraph.from_tokens(words), text=join(words))
    return labelled._replace(utterance=changed, transcript=changed.text, items=items)


def vary(
    labelled: Sequence[Labelled], training: Training, rng: random.Random
) -> tuple[Domain, list[Labelled]]:
    """Return a domain with other lists, and utterances with what they mean in it."""
    inventor = _Inventor(training, rng)
    domain, lost, gained = _change_lists(labelled, inventor, rng)
    varied = [
        each
        for each in labelled
        if any(item[1:] in lost for item in each.items)
        and (each.written is not None or rng.random() < _REAL_SHARE)
    ]
    generated = [each for each in labelled if each.written]
    for each in rng.sample(generated, min(len(generated), _MOST_MADE_UP)):
        if new := _with_new_value(each, inventor, gained, rng):
            if domain.closed and rng.random() < _MISRECOGNISED:
                items = sorted(new.items, key=str)
                new = new._replace(
                    utterance=training.simulator.recognise(new.utterance, items, rng)
                )
            varied.append(new)
    return domain, [
        each._replace(items={item for item in each.items if item[1:] not in lost})
        for each in varied
    ]
