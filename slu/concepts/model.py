"""The concept models, and a word graph made ready for them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from slu.concepts import search, trellis
from slu.concepts.automata import START, UNKNOWN, Automata
from slu.concepts.classes import Classes, Spellings, find_values, plain
from slu.concepts.counts import Counts, context_keys
from slu.concepts.segments import CLASS, CORE, FILLER
from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.errors import InputError
from slu.graph.arrays import Floats, Ints
from slu.graph.paths import grouped
from slu.graph.wordgraph import Sentence, WordGraph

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

    def _context(self, turn: tuple[Item, ...]) -> tuple[tuple[str, ...], Ints]:
        """Return the turn's keys that training had, and the numbers of its values."""
        numbers = self.classes.numbers
        named = [numbers[item.value] for item in turn if item.value in numbers]
        return self.automata.known(context_keys(turn)), np.array(named, np.int32)

    def prepare(self, graph: WordGraph, context: Sequence[Item] = ()) -> Prepared:
        most, beam = MAX_STATES // len(self.meanings), 32.0
        while True:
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
        incoming = graph.arcs, graph.weights, entering, order
        values, closing, terms, trails = find_values(
            *incoming, words, rarity, self.classes.forms, self.part_slot, named
        )
        layout = trellis.Layout(graph.arcs, entering, order, rows, history, symbol, values, closing)
        return Prepared(graph, layout, rarity.take(graph.arcs[2]), terms, trails, keys)
