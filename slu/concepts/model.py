"""The concept models, and a word graph made ready for them."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from slu.concepts import search, trellis
from slu.concepts.automata import START, UNKNOWN, Automata
from slu.concepts.classes import Classes, FormTable, Spellings, find_values, plain
from slu.concepts.counts import Counts, context_keys
from slu.concepts.segments import CLASS, CORE, FILLER
from slu.concepts.stretches import Stretches, merged, typed_stretches
from slu.domain.elimination import Domain
from slu.domain.index import ValueIndex
from slu.domain.items import Item
from slu.errors import InputError
from slu.graph.arrays import Floats, Ints
from slu.graph.paths import grouped
from slu.graph.wordgraph import Sentence, WordGraph
from slu.values.search import TypedSearch, ValueSpan

# A graph that needs more states than this is pruned until it does not. A state takes 16 bytes.
MAX_STATES = 30_000_000


class Prepared(NamedTuple):
    """A word graph with everything precomputed that does not depend on the scales."""

    graph: WordGraph
    layout: trellis.Layout
    rarity: Floats
    # For each value: its path's weight and rarity, its form's score, and 1 if the context has it.
    value_terms: Floats
    trails: Ints
    context: tuple[str, ...]
    # The value of each form that the layout has.
    values: dict[int, str]

    def value_words(self, trail: int) -> Sentence:
        """Return the words that spell one of the layout's values, from its trail."""
        words: Sentence = ()
        while trail >= 0:
            if label := self.trails.item(trail, 0):
                words = (self.graph.words[label], *words)
            trail = self.trails.item(trail, 1)
        return words


class ConceptModel:
    def __init__(self, counts: Counts, domain: Domain) -> None:
        self.automata, self.classes = Automata(counts), Classes(counts, domain)
        self.tagged = counts.tagged
        size = self.automata.end + 1
        self.part_slot, self.meanings = np.full(size, -1, np.int32), np.zeros(size, np.int32)
        self.unlisted = np.ones(size)
        for part, (index, role) in enumerate(self.automata.parts):
            concept = counts.concepts[index]
            if role == CORE and concept.value == CLASS and concept.slot:
                self.part_slot[part] = self.classes.slots.index(concept.slot)
                self.unlisted[part] = self.classes.unlisted[concept.slot]
                self.meanings[part] = search.ITS_WORDS
            elif role == CORE and concept != FILLER and concept.act not in domain.ontology.ignore:
                self.meanings[part] = search.ITSELF
        self._read_context = lru_cache(maxsize=4096)(self._context)
        self.domain, self._own_tables = domain, WeakKeyDictionary[ValueIndex, FormTable]()
        self._typed = TypedSearch(domain.ontology, domain.pronouncer)
        self._typed_slots = [name for name in self.classes.slots if name in domain.ontology.typed]

    def _context(self, turn: tuple[Item, ...]) -> tuple[tuple[str, ...], Ints]:
        """Return the turn's keys that training had, and the numbers of its values."""
        numbers = self.classes.packed.numbers
        named = [numbers[item.value] for item in turn if item.value in numbers]
        return self.automata.known(context_keys(turn)), np.array(named, np.int32)

    def prepare(
        self, graph: WordGraph, context: Sequence[Item] = (), now: datetime | None = None
    ) -> Prepared:
        """Lay a graph out. Given the time of speaking, the types' grammars are searched too."""
        most, beam = MAX_STATES // len(self.meanings), 32.0
        spans: dict[str, list[ValueSpan]] = {}
        while True:
            if now and self._typed_slots:
                graph, spans = self._typed.bounded(graph, now, self._typed_slots, ())
            entering, order = grouped(graph.arcs[1], graph.nodes)
            rows, history = trellis.histories(graph.arcs, entering, order, len(graph.words), most)
            if len(history) <= most:
                break
            if beam < 0.1:
                raise InputError(f"the graph needs more than the limit of {MAX_STATES} states.")
            graph, beam = graph.pruned(beam), beam / 1.5
        known, (keys, named) = self.automata.vocabulary.get, self._read_context(tuple(context))
        symbol = np.array([START] + [known(word, UNKNOWN) for word in graph.words[1:]], np.int32)
        words, rarity = Spellings.of(plain(graph.words)), self.automata.rarity.take(symbol)
        inputs = graph.arcs, graph.weights, entering, order, words, rarity

        def find(table: FormTable, part_slot: Ints, named: Ints) -> Stretches:
            found = find_values(*inputs, table.forms, part_slot, named)
            return Stretches(*found, {form: table.values[form] for form in found[0][:, 3].tolist()})

        own = {name: self._parts_of(name) for name in sorted(self.domain.own)}
        part_slot = np.where(sum(own.values()), -1, self.part_slot) if own else self.part_slot
        found = find(self.classes.packed, part_slot, named)
        for name, parts in own.items():
            found = merged(
                found, find(self._own_table(name), parts.astype(np.int32) - 1, named[:0])
            )
        if spans:
            takers = {name: np.flatnonzero(self._parts_of(name)).tolist() for name in spans}
            each = ((span, takers[name]) for name in spans for span in spans[name])
            found = merged(found, typed_stretches(each, graph, rarity))
        layout = trellis.Layout(
            graph.arcs, entering, order, rows, history, symbol, found.table, found.closing
        )
        by_arc = rarity.take(graph.arcs[2])
        return Prepared(graph, layout, by_arc, found.terms, found.trails, keys, found.values)

    def _parts_of(self, slot: str) -> NDArray[np.bool_]:
        """Mark the cores of a slot's concepts."""
        slots = self.classes.slots
        return np.equal(self.part_slot, slots.index(slot) if slot in slots else len(slots))

    def _own_table(self, slot: str) -> FormTable:
        whole = self.domain.indexes[slot].whole
        if whole not in self._own_tables:
            self._own_tables[whole] = FormTable.of_list(whole)
        return self._own_tables[whole]
