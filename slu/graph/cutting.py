"""Cutting an utterance into parts, with all its likely hypotheses."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from slu.domain.connectives import after_connective
from slu.graph.utterance import Utterance
from slu.graph.wordgraph import WordGraph

_PATHS = 20


def project(cuts: Sequence[int], reference: Sequence[str], path: Sequence[str]) -> list[int]:
    """Return the places in a path that are aligned with some places in a reference."""
    blocks = Levenshtein.opcodes(reference, path).as_list()
    return [
        next(
            (min(first + cut - start, last) for _, start, end, first, last in blocks if cut < end),
            len(path),
        )
        for cut in cuts
    ]


def ranges(words: Sequence[str], cuts: Sequence[int], language: str) -> list[range]:
    """Return each part's tokens. A connective after a cut belongs to neither part."""
    return [
        range(min(after_connective(words, start, language), end) if number else start, end)
        for number, (start, end) in enumerate(pairwise([0, *cuts, len(words)]))
    ]


def cut(
    utterance: Utterance, reference: Sequence[str], cuts: Sequence[int], language: str
) -> list[tuple[Utterance, int]]:
    """Cut an utterance before some tokens of a reference, such as its best path.

    Each part comes with the place of its text in that of the best path.
    """
    paths = utterance.graph.nbest(_PATHS)
    placed = [ranges(path, project(cuts, reference, path), language) for path, _ in paths]
    text, units = utterance.written(paths[0][0], language)
    parts = []
    for places in zip(*placed, strict=True):
        shares: dict[tuple[str, ...], float] = {}
        for (path, share), place in zip(paths, places, strict=True):
            words = path[place.start : place.stop]
            shares[words] = shares.get(words, 0) + share
        graphs = [(WordGraph.from_tokens(words), share) for words, share in shares.items()]
        graph, top = WordGraph.union(graphs) if graphs[1:] else graphs[0][0], places[0]
        start, end = (units[top[0]].start, units[top[-1]].end) if top else (0, 0)
        parts.append((replace(utterance, graph=graph, text=text[start:end]), start))
    return parts
