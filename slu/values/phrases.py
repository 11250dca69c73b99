"""Typed phrases and spelt-out values in one sentence, whose nodes count its tokens."""

from datetime import datetime
from functools import lru_cache

import regex

from slu.domain.text import UNSPACED, tokens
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
_LETTER_AND_DIGIT = regex.compile(r"\p{L}\d|\d\p{L}")
# The second best value must be this far behind, or the words spell neither.
_MARGIN = 0.2


@lru_cache(maxsize=16)
def _lattice(grammar: Grammar, words: Sentence) -> GraphLattice:
    return GraphLattice(WordGraph.from_tokens(words), grammar, listed_alikes(grammar))


@lru_cache(maxsize=1 << 12)
def phrases(reader: ValueReader, words: Sentence, now: datetime) -> list[ValueSpan]:
    """Return a type's phrases in a sentence, those that explain most of it first.

    One whose value is impossible or out of range has no readings.
    """
    found = find_spans(reader, _lattice(reader.grammar, words), now) if words else []
    return sorted(found, key=lambda span: span.cost - _TOKEN_GAIN * len(span.words))


def spelt_value(index: SpellingIndex, words: Sentence) -> SpeltValue | None:
    """Return the one value that a sentence spells, at least half of it and with few mistakes."""
    if all(map(_UNSPACED.match, words)):
        return None
    found = index.search(WordGraph.from_tokens(words), 2)
    if not found or (found[1:] and found[0].score - found[1].score < _MARGIN):
        return None
    best, size = found[0], sum(map(str.isalnum, found[0].value))
    return best if best.cost <= _MOST_COST * size and 2 * len("".join(best.words)) >= size else None


def may_be_spelt(words: Sentence) -> bool:
    """Tell whether tokens could be a spelling, so that a search is worth its time."""
    spaced = [word for word in words if not _UNSPACED.match(word)]
    return len(spaced) > 2 or any(map(_LETTER_AND_DIGIT.search, spaced))


def is_spelling(found: SpeltValue, language: str) -> bool:
    """Tell whether a value was spelt out, and not merely said with some mistakes."""
    return len(found.words) > len(tokens(found.value, language)) + 1
