"""Semantic decoding of a word graph (Calvo 2013, section 4).

The paper's two stages are run as one sweep, which finds the same best path in linear time and
memory. `graph_of_concepts` runs them one after the other.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from slu.concepts import search, trellis
from slu.concepts.model import ConceptModel, Prepared
from slu.concepts.segments import CLASS, CORE, Segment
from slu.concepts.settings import Scales
from slu.domain.items import Item
from slu.graph.arrays import Floats, Ints
from slu.graph.wordgraph import Sentence

# Candidates that are less likely than this are not listed.
LEAST_POSTERIOR = 0.002


class Analysis(NamedTuple):
    """A segmented path. `cores` has each segment's part, first node, last node and log score."""

    score: float
    segments: list[Segment]
    cores: list[tuple[int, int, int, float]]


class Candidate(NamedTuple):
    """A concept with its value, if that is in a class, and its probability over all paths."""

    concept: Item
    value: str | None
    words: Sentence
    posterior: float


class Decoder:
    """Decodes with a concept model at one setting of the scales."""

    def __init__(self, model: ConceptModel, scales: Scales) -> None:
        self.model, self.scales, self.automata = model, scales, model.automata
        self.words = model.automata.scaled_words(scales, model.unlisted)
        self._of_values = np.array(
            [scales.graph_scale, scales.rarity_bonus, scales.value_scale, scales.context_bonus]
        )
        self._least_uses = np.where(model.meanings == search.ITSELF, LEAST_POSTERIOR, np.inf)
        self.transitions = lru_cache(maxsize=256)(
            lambda keys: model.automata.transitions(keys, scales)
        )

    def weights(self, prepared: Prepared) -> tuple[Floats, Floats]:
        """Return the log weights of the graph's arcs and of its values."""
        scales = self.scales
        arcs = scales.graph_scale * prepared.graph.weights + scales.rarity_bonus * prepared.rarity
        return arcs, prepared.value_terms @ self._of_values - scales.word_penalty

    def best_paths(self, prepared: Prepared, count: int = 1) -> list[Analysis]:
        """Return the best paths that differ in their sequence of concepts and values."""
        layout, transitions = prepared.layout, self.transitions(prepared.context)
        inputs = layout, *self.weights(prepared), self.words, transitions
        sweep = trellis.forward(*inputs, 0, True)
        goal = len(layout.rows) - 2, int(layout.rows[-2]), self.automata.end
        steps = search.best_paths(*inputs, sweep, self.model.meanings, 0, goal, count)
        return self.read_paths(prepared, *steps, transitions[-1])

    def read_paths(
        self, prepared: Prepared, steps: Ints, rest: Floats, start: Floats
    ) -> list[Analysis]:
        paths: list[Analysis] = []
        words: list[str] = []
        before: Sentence = ()
        value = None
        for (number, node, last, part, read), score in zip(
            steps.tolist(), rest.tolist(), strict=True
        ):
            if number == len(paths):
                paths.append(Analysis(score + math.log(start[part]), [], []))
            if last == 0:
                begin, begin_score = node, score
            if read > 0:
                words.append(prepared.graph.words[read])
            elif read < 0:
                form, trail = prepared.layout.values[-1 - read, 3:].tolist()
                words, value = [*prepared.value_words(trail)], prepared.values[form]
            elif last == search.ENDED:
                _, segments, cores = paths[-1]
                role = self.automata.parts[part][1]
                if role == CORE:
                    segments.append(
                        Segment(self.automata.concept_of(part), before, (*words,), (), value)
                    )
                    cores.append((part, begin, node, begin_score - score))
                elif role > CORE:
                    segments[-1] = segments[-1]._replace(after=(*words,))
                before, words, value = (*words,) if role < CORE else (), [], None
        return paths

    def candidates(self, prepared: Prepared, best: Analysis) -> list[Candidate]:
        """Return every likely concept and listed value, and the unlisted values of `best`."""
        layout, concept_of = prepared.layout, self.automata.concept_of
        inputs = layout, *self.weights(prepared), self.words, self.transitions(prepared.context)
        sweep = trellis.forward(*inputs, 0, False)
        uses, value_uses, after = trellis.backward(*inputs, sweep)
        inside, _, level = sweep
        likely = uses > self._least_uses
        found = [
            Candidate(concept_of(part), None, (), uses.item(part))
            for part in likely.nonzero()[0].tolist()
        ]
        for value in (value_uses > LEAST_POSTERIOR).nonzero()[0].tolist():
            _, _, part, form, trail = layout.values[value].tolist()
            listed, words = prepared.values[form], prepared.value_words(trail)
            found.append(Candidate(concept_of(part), listed, words, value_uses.item(value)))
        for segment, (part, begin, end, score) in zip(best.segments, best.cores, strict=True):
            if segment.concept.value == CLASS and segment.value is None:
                around = inside[layout.rows[begin], part] * after[end, part]
                inner = math.exp(score + level[begin] - level[end])
                found.append(Candidate(segment.concept, None, segment.core, float(around * inner)))
        return found
