"""Typed phrases and spelt-out values in one sentence, whose nodes count its tokens."""

from datetime import datetime
from functools import lru_cache

import regex

from slu.domain.text import UNSPACED
from slu.graph.wordgraph import Sentence, WordGraph
from slu.values.grammar import Grammar
from slu.values.lattice import GraphLattice, listed_alikes
from slu.values.reader import ValueReader
from slu.values.search import ValueSpan, find_spans
from slu.values.spelling import SpellingIndex, SpeltValue

# What a phrase earns for each of its tokens. A sound-alike costs more, and so extends none.
_TOKEN_GAIN = 1.0
# A spelling may cost this much for each character of its value.
_MOST_COST = 0.9
_UNSPACED = regex.compile(f"[{UNSPACED}]")


@lru_cache(maxsize=16)
def _lattice(grammar: Grammar, words: Sentence) -> GraphLattice:
    return GraphLattice(WordGraph.from_tokens(words), grammar, listed_alikes(grammar))


@lru_cache(maxsize=1 << 12)
def phrases(reader: ValueReader, words: Sentence, now: datetime) -> list[ValueSpan]:
    """Return a type's phrases in a sentence, those that explain most of it first."""
    found = find_spans(reader, _lattice(reader.grammar, words), now) if words else []
    readable = (span for span in found if span.readings)
    return sorted(readable, key=lambda span: span.cost - _TOKEN_GAIN * len(span.words))


def spelt_value(index: SpellingIndex, words: Sentence) -> SpeltValue | None:
    """Return the value that a sentence spells best, if it spells half of it with few mistakes."""
    if all(map(_UNSPACED.match, words)):
        return None
    for found in index.search(WordGraph.from_tokens(words), 1):
        size = sum(map(str.isalnum, found.value))
        if found.cost <= _MOST_COST * size and 2 * len("".join(found.words)) >= size:
            return found
    return None
