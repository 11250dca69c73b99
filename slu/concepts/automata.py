"""The stochastic automata of Calvo 2013, section 4, smoothed by Witten-Bell interpolation.

A concept's automaton is a chain of parts: the words before its value, its core, and the words
after. Each part is a bigram model of one word or more, and one more part stands for the end of the
sentence. Row 0 of a table by word is the start of a part, and row 1 any unknown word.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slu.concepts.counts import EDGE, OTHER, Counts
from slu.concepts.segments import AFTER, BEFORE, CLASS, CORE, FILLER
from slu.concepts.settings import Scales
from slu.domain.items import Item
from slu.errors import InputError
from slu.graph.arrays import Floats, Ints

START, UNKNOWN = 0, 1
MAX_CONCEPTS = 1000
# The unknown word stands for about this many, and has the probability of one of them.
_UNKNOWN_WORDS = 1000
# Witten-Bell gives the lower order one count for each type seen. These multiply that.
_WORD_SMOOTHING, _CONTEXT_SMOOTHING = 2, 4


class WordModels(NamedTuple):
    """P(w | v) in part k is `backoff[v, k] * unigram[w, k]`, unless the pair was seen.

    The seen pairs after `v` are `first[v]:first[v + 1]`, sorted by `word`. `gain` is what their
    probability has over the backed-off one. `ending[v, k]` is the probability that the part ends.
    """

    unigram: Floats
    backoff: Floats
    ending: Floats
    first: Ints
    word: Ints
    part: Ints
    seen: Floats
    gain: Floats


def _interpolate(
    counts: Floats, lower: Floats, smoothing: float = 1, pruned: Floats | float = 0.0
) -> Floats:
    """Smooth by Witten-Bell along the last axis. A count below 1 is that much of a type.

    `pruned` types have no column. They give the lower order their counts too.
    """
    types = smoothing * np.maximum(1, np.minimum(counts, 1).sum(-1, keepdims=True) + pruned)
    reserved = types + pruned
    return np.asarray((counts + reserved * lower) / (counts.sum(-1, keepdims=True) + reserved))


def _symbols(numbers: Floats) -> Ints:
    """Turn the counts' word numbers into rows of the tables."""
    rows = np.select([numbers == EDGE, numbers == OTHER], [START, UNKNOWN], numbers + UNKNOWN + 1)
    return rows.astype(np.int32)


class _Pruned(NamedTuple):
    """Totals of the pruned pairs, by word and part: those that it starts, and that it ends."""

    count_after: Floats
    types_after: Floats
    types_before: Floats


class Automata:
    def __init__(self, counts: Counts) -> None:
        if len(counts.concepts) > MAX_CONCEPTS:
            raise InputError(
                f"the domain has {len(counts.concepts)} concepts, and the concept decoder's limit "
                f"is {MAX_CONCEPTS}. Use the linker or a tagger."
            )
        self.concepts = counts.concepts
        self.vocabulary = {word: index for index, word in enumerate(counts.words, UNKNOWN + 1)}
        self.parts = [
            (index, role)
            for index, concept in enumerate(self.concepts)
            for role in ((BEFORE, CORE, AFTER) if concept.value == CLASS else (CORE,))
        ]
        self.end = len(self.parts)
        # Each part's concept. The sentence's edge is the last one.
        self.owner = np.array([index for index, _ in self.parts] + [len(self.concepts)])
        self._sequences = counts.sequences
        number = {part: index for index, part in enumerate(self.parts)}
        table = np.array([(number[row[:2]], *row[2:]) for row in counts.bigrams]).reshape(-1, 4)
        part, (history, word) = table[:, 0].astype(np.int32), _symbols(table[:, 1:3].T)
        pruned = _Pruned(*np.zeros((3, len(self.vocabulary) + UNKNOWN + 1, self.end + 1)))
        for rows, tables in ((counts.pruned_after, pruned[:2]), (counts.pruned_before, pruned[2:])):
            place = _symbols(np.array([row[2] for row in rows])), [number[row[:2]] for row in rows]
            for column, totals in enumerate(tables, 3):
                totals[place] = [row[column] for row in rows]
        has_word = (history != START) | (word != START)
        self.words = self._word_models(
            part[has_word], history[has_word], word[has_word], table[has_word, 3], pruned
        )
        frequency = np.array([0, *counts.words.values()]) + 0.5
        surprise = np.log(frequency.sum() / frequency)
        self.rarity = np.append(0, surprise - np.average(surprise, weights=frequency))
        starts = history == START
        uses = np.bincount(part[starts], table[starts, 3], self.end + 1)
        self._link(uses + pruned.count_after[START])

    def _word_models(
        self, part: Ints, history: Ints, word: Ints, count: Floats, pruned: _Pruned
    ) -> WordModels:
        def summed(rows: Ints, chosen: NDArray[np.bool_], values: Floats) -> Floats:
            table = np.zeros((len(self.vocabulary) + UNKNOWN + 1, self.end + 1))
            np.add.at(table, (rows[chosen], part[chosen]), values[chosen])
            return table

        goes_on, types = word != START, np.minimum(count, 1)
        ended, continued = summed(history, ~goes_on, count), summed(history, goes_on, count)
        continued += pruned.count_after
        rate = (ended.sum(0) + 1) / (ended.sum(0) + continued[UNKNOWN:].sum(0) + 2)
        ending = (ended + rate) / (ended + continued + 1)
        ending[START] = 0

        # As in Kneser-Ney, lower orders count the histories of a word and not its occurrences.
        unigram = summed(word, goes_on, types) + pruned.types_before
        unknown, unigram[UNKNOWN] = pruned.types_before[UNKNOWN], 0
        everywhere = unigram.sum(1)
        novel = np.zeros(len(unigram))
        novel[UNKNOWN:] = 1 / (len(unigram) + _UNKNOWN_WORDS)
        lower = _interpolate(everywhere, novel, pruned=unknown.sum())
        unigram = _interpolate(unigram.T, lower, pruned=unknown[:, None]).T.copy()
        unigram[:, self.end] = 0

        reserved = _WORD_SMOOTHING * np.maximum(
            1, summed(history, goes_on, types) + pruned.types_after
        )
        per_count = (1 - ending) / (continued + reserved)
        backoff = per_count * (reserved + pruned.count_after)
        order = np.flatnonzero(goes_on)[np.lexsort((word[goes_on], history[goes_on]))]
        part, history, word = part[order], history[order], word[order]
        gain = count[order] * per_count[history, part]
        seen = gain + backoff[history, part] * unigram[word, part]
        first = np.searchsorted(history, np.arange(len(unigram) + 1)).astype(np.int32)
        return WordModels(unigram, backoff, ending, first, word.astype(np.int32), part, seen, gain)

    def _link(self, uses: Floats) -> None:
        """Estimate how each concept is entered and left, and passes between its parts."""
        self.enter, self.leave = np.ones(self.end + 1), np.ones(self.end + 1)
        self.within = np.zeros((self.end + 1, self.end + 1))
        for core, (index, role) in enumerate(self.parts):
            if role == CORE and self.concepts[index].value == CLASS:
                before, after = (uses[[core - 1, core + 1]] + 0.5) / (uses[core] + 1)
                self.enter[core - 1 : core + 2] = before, 1 - before, 0
                self.leave[core - 1 : core + 2] = 0, 1 - after, 1
                self.within[core - 1, core], self.within[core, core + 1] = 1, after

    def scaled_words(self, scales: Scales, shares: Floats) -> WordModels:
        """Return the scaled word models. `shares` weighs each part's use of its bigram."""
        models, scale = self.words, scales.word_scale
        bonus = np.exp(-scales.word_penalty)
        unigram, backoff = bonus * _power(models.unigram, scale), models.backoff**scale
        seen = bonus * models.seen**scale
        history = np.repeat(np.arange(len(unigram)), np.diff(models.first))
        gain = np.maximum(
            0, seen - backoff[history, models.part] * unigram[models.word, models.part]
        )
        ending = _power(models.ending, scale) * _power(shares, scales.value_scale)
        return models._replace(
            unigram=unigram, backoff=backoff, ending=ending, seen=seen, gain=gain
        )

    def known(self, keys: Sequence[str]) -> tuple[str, ...]:
        return tuple(key for key in keys if key in self._sequences)

    def concept_bigram(self, keys: Sequence[str], scales: Scales) -> Floats:
        """Return the weight of each concept after each other one, in the context of `keys`."""
        size = len(self.concepts) + 1
        bigram = np.full((size, size), 1 / size)
        for level, key in enumerate(keys):
            counts = np.zeros((size, size))
            for earlier, later, weight in self._sequences[key]:
                counts[earlier, later] = weight
            if not level:
                bigram = _interpolate(counts.sum(0), bigram[0])
            bigram = _interpolate(counts, bigram, _CONTEXT_SMOOTHING if level else 1)
        meaningful = np.array([concept != FILLER for concept in self.concepts] + [False])
        return np.asarray(
            bigram**scales.concept_scale * np.exp(-scales.concept_penalty * meaningful)
        )

    def links(self, scales: Scales) -> tuple[Floats, Floats, Floats]:
        """Return `enter`, `within` and `leave`, scaled."""
        scale = scales.word_scale
        return _power(self.enter, scale), _power(self.within, scale), _power(self.leave, scale)

    def transitions(self, keys: Sequence[str], scales: Scales) -> Floats:
        """Return the weight of each part after each other one. The last row is the start."""
        enter, within, leave = self.links(scales)
        between = self.concept_bigram(keys, scales)[np.ix_(self.owner, self.owner)]
        return np.ascontiguousarray(within + leave[:, None] * between * enter)

    def concept_of(self, part: int) -> Item:
        return self.concepts[self.parts[part][0]]


def _power(probabilities: Floats, scale: float) -> Floats:
    """Raise probabilities to a power. A zero stays zero even if the power is 0."""
    return np.where(probabilities > 0, probabilities**scale, 0)
