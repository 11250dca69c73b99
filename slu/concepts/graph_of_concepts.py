"""The paper's two stages, one after the other (Calvo 2013, section 4).

This takes time and memory in the square of the number of nodes. It is for looking at.
"""

import math
from typing import NamedTuple

import numpy as np

from slu.concepts import search, trellis
from slu.concepts.decoder import Decoder
from slu.concepts.model import Prepared
from slu.concepts.segments import Segment
from slu.errors import InputError

MAX_NODES = 200


class ConceptArc(NamedTuple):
    """The best words for one concept between two nodes, with their log score."""

    source: int
    target: int
    concept: int
    segment: Segment
    score: float


def graph_of_concepts(decoder: Decoder, prepared: Prepared) -> list[ConceptArc]:
    """Build the graph of concepts. Arcs are sorted by source, and each ends on a word."""
    nodes, automata = prepared.graph.nodes, decoder.automata
    if nodes > MAX_NODES:
        raise InputError(
            f"a graph of concepts is built for up to {MAX_NODES} nodes, and this word graph has "
            f"{nodes}. Prune it with a beam."
        )
    enter, alone, leave = automata.links(decoder.scales)
    alone[-1] = enter
    inputs = prepared.layout, *decoder.weights(prepared), decoder.words, alone
    arcs = []
    for source in range(nodes):
        sweep = trellis.forward(*inputs, source, True)
        for target in range(source + 1, nodes):
            ended = sweep[1][target] * leave
            for concept in np.unique(automata.owner[ended > 0]).tolist():
                part = int(np.argmax(ended * (automata.owner == concept)))
                goal = target, search.ENDED, part
                steps = search.best_paths(*inputs, sweep, decoder.model.meanings, source, goal, 1)
                score, (segment,), _ = decoder.read_paths(prepared, *steps, enter)[0]
                score += math.log(leave[part])
                arcs.append(ConceptArc(source, target, concept, segment, score))
    return arcs


def best_path(
    decoder: Decoder, prepared: Prepared, arcs: list[ConceptArc]
) -> tuple[float, list[ConceptArc]]:
    """Find the best path under the concept bigram, and its log score."""
    bigram = np.log(decoder.automata.concept_bigram(prepared.context, decoder.scales))
    edge, nodes = len(bigram) - 1, prepared.graph.nodes
    # The graph may end in epsilons, which belong to no concept.
    silence = [-math.inf] * (nodes - 1) + [0.0]
    for source, target, word, weight in reversed(list(prepared.graph)):
        if not word:
            rest = decoder.scales.graph_scale * weight + silence[target]
            silence[source] = max(silence[source], rest)
    best: list[dict[int, tuple[float, list[ConceptArc]]]] = [{} for _ in range(nodes)]
    best[0][edge] = 0.0, []
    for arc in arcs:
        for earlier, (score, path) in best[arc.source].items():
            total = score + bigram[earlier, arc.concept] + arc.score
            if total > best[arc.target].get(arc.concept, (-math.inf,))[0]:
                best[arc.target][arc.concept] = total, [*path, arc]
    return max(
        (
            (float(score + bigram[last, edge] + silence[node]), path)
            for node in range(nodes)
            for last, (score, path) in best[node].items()
        ),
        key=lambda found: found[0],
    )
