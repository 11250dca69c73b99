"""Segments learnt from sentences whose items are not aligned with their words.

Values are anchors. IBM Model 1 learns which words go with each part of each concept, and Viterbi
training then gives each item one unbroken segment.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from slu.concepts.anchors import Anchored, Example, anchor
from slu.concepts.segments import AFTER, BEFORE, CLASS, CORE, FILLER, Segment
from slu.domain.items import Item
from slu.domain.ontology import Ontology
from slu.graph.arrays import Floats, Ints
from slu.kernels import kernel

MODEL_1_PASSES = 6
VITERBI_PASSES = 3
# Each floating concept doubles the search. A sentence's further ones get no segment.
MAX_FLOATING = 8

# In nats: for calling a run of words meaningless, and for leaving a concept without words.
_FILLER_COST = 8.0
_MISSING_COST = 100.0
# A word's states. Floating concept `n` is `_FLOATING + n`.
_ANCHOR, _AFTER, _BEFORE, _FILLER, _FLOATING = range(5)

type _Source = tuple[Item, int]


def _sources(sentence: Anchored) -> Iterator[tuple[int, int, _Source]]:
    """Yield each free word's position, with each possible state and the part that emits it."""
    others = [FILLER, *sentence.floating[:MAX_FLOATING]]
    for at in sentence.free():
        earlier = [each.concept for each in sentence.anchors if each.end <= at]
        later = [each.concept for each in sentence.anchors if each.start > at]
        if earlier and earlier[-1].value == CLASS:
            yield at, _AFTER, (earlier[-1], AFTER)
        if later and later[0].value == CLASS:
            yield at, _BEFORE, (later[0], BEFORE)
        yield from ((at, _FILLER + n, (concept, CORE)) for n, concept in enumerate(others))
        yield from ((at, -1 - n, (item, CORE)) for n, item in enumerate(sentence.absent))


class _Links:
    """Every way in which a free word can be explained, in flat arrays."""

    def __init__(self, sentences: Sequence[Anchored], weights: Sequence[float]) -> None:
        sources: dict[_Source, int] = {}
        pairs: dict[tuple[int, str], int] = {}
        rows, self.first, base = [], [0], 0
        for index, sentence in enumerate(sentences):
            for at, state, source in _sources(sentence):
                pair = sources.setdefault(source, len(sources)), sentence.words[at]
                rows.append((index, at, base + at, state, pairs.setdefault(pair, len(pairs))))
            self.first.append(len(rows))
            base += len(sentence.words)
        owner, self.at, self.token, self.state, self.pair = np.array(rows, int).reshape(-1, 5).T
        self.weight = np.array(weights)[owner]
        self.source = np.array([source for source, _ in pairs], int)

    def of(self, sentence: int) -> slice:
        return slice(self.first[sentence], self.first[sentence + 1])

    def estimate(self, shares: Floats) -> Floats:
        """Re-estimate each link's probability of its word, from its share of that word."""
        counts = np.bincount(self.pair, shares * self.weight) + 0.01
        return np.asarray((counts / (np.bincount(self.source, counts) + 1)[self.source])[self.pair])

    def model_1(self) -> Floats:
        likely = np.ones(len(self.pair))
        for _ in range(MODEL_1_PASSES):
            shares = likely / np.bincount(self.token, likely)[self.token]
            likely = self.estimate(shares)
        return shares


@kernel
def _best_states(scores: Floats) -> Ints:
    """Return each word's best state, such that each floating concept has one run of words."""
    length, states = scores.shape
    masks = 1 << (states - _FLOATING)
    best = np.full((length + 1, masks, states), -np.inf)
    back = np.zeros((length + 1, masks, states), np.int8)
    best[0, 0, _ANCHOR] = 0
    for at in range(length):
        for mask in range(masks):
            for old in range(states):
                for new in range(states if best[at, mask, old] > -np.inf else 0):
                    bit = 1 << (new - _FLOATING) if new >= _FLOATING else 0
                    if new != old and (
                        mask & bit
                        or (new == _AFTER and old != _ANCHOR)
                        or (old == _BEFORE and new != _ANCHOR)
                    ):
                        continue
                    score = best[at, mask, old] + scores[at, new]
                    score -= _FILLER_COST * (new == _FILLER and old != new)
                    score += _MISSING_COST * (bit != 0 and old != new)
                    if score > best[at + 1, mask | bit, new]:
                        best[at + 1, mask | bit, new], back[at + 1, mask | bit, new] = score, old
    mask, state = divmod(np.argmax(best[length]), states)
    path = np.empty(length, np.int32)
    for at in range(length, 0, -1):
        path[at - 1], old = state, back[at, mask, state]
        if state >= _FLOATING and old != state:
            mask ^= 1 << (state - _FLOATING)
        state = old
    return path


def _place_absent(sentence: Anchored, links: _Links, own: slice, shares: Floats) -> None:
    """Anchor each value that is not spelt on the words that Model 1 links to it most surely."""
    for n, item in enumerate(list(sentence.absent)):
        chosen, free = links.state[own] == -1 - n, set(sentence.free())
        pairs = zip(links.at[own][chosen].tolist(), shares[own][chosen].tolist(), strict=True)
        if share := {at: value for at, value in pairs if at in free}:
            start = end = peak = max(share, key=share.__getitem__)
            while share.get(start - 1, 0) > 0.95 * share[peak]:
                start -= 1
            while share.get(end + 1, 0) > 0.95 * share[peak]:
                end += 1
            sentence.place(item, start, end + 1)
    sentence.absent.clear()


def _segments(sentence: Anchored, states: Sequence[int]) -> list[Segment]:
    words, found, before = sentence.words, list[Segment](), tuple[str, ...]()
    anchors = {at: each for each in sentence.anchors for at in range(each.start, each.end)}
    for (state, fixed), run in groupby(range(len(words)), lambda at: (states[at], anchors.get(at))):
        run_words = tuple(words[at] for at in run)
        if fixed:
            found.append(Segment(fixed.concept, before, run_words, (), fixed.value))
        elif state == _AFTER:
            found[-1] = found[-1]._replace(after=run_words)
        elif state != _BEFORE:
            found.append(Segment([FILLER, *sentence.floating][state - _FILLER], (), run_words, ()))
        before = run_words if state == _BEFORE else ()
    return found


def segment(examples: Sequence[Example], ontology: Ontology) -> dict[Example, list[Segment]]:
    """Return each distinct example's segments, which hold all of its words in order."""
    counts = Counter(examples)
    sentences = [anchor(example, ontology) for example in counts]
    weights = list(counts.values())
    if any(sentence.absent for sentence in sentences):
        links = _Links(sentences, weights)
        shares = links.model_1()
        for index, sentence in enumerate(sentences):
            _place_absent(sentence, links, links.of(index), shares)
    links = _Links(sentences, weights)
    shares = links.model_1()
    for _ in range(VITERBI_PASSES):
        likely, paths = np.log(links.estimate(shares)), []
        for index, sentence in enumerate(sentences):
            states = _FLOATING + len(sentence.floating[:MAX_FLOATING])
            scores, own = np.full((len(sentence.words), states), -np.inf), links.of(index)
            for start, end, *_ in sentence.anchors:
                scores[start:end, _ANCHOR] = 0
            scores[links.at[own], links.state[own]] = likely[own]
            paths.append(_best_states(scores))
            shares[own] = paths[-1][links.at[own]] == links.state[own]
    return {
        example: _segments(sentence, path.tolist())
        for example, sentence, path in zip(counts, sentences, paths, strict=True)
    }
