"""A CTC model's search under the class trigram, frame by frame.

A search by units compares hypotheses that have explained different stretches of the recording, and
in noise it loses the right one. Here all have heard the same frames, and few share a state of the
trigram, so the beam spreads over what the domain can say.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import regex

from slu.asr.automaton import (
    BETWEEN,
    SPACE,
    Automaton,
    Bytes,
    Floats,
    Ints,
    Reached,
    State,
    narrow,
    step,
)
from slu.domain.text import UNSPACED, fold, tokens
from slu.graph.arrays import widen
from slu.kernels import kernel, leaf_kernel

# For each unit of a source's `beam`.
_HYPOTHESES = 15
_IN_ONE_STATE = 4
# In natural logs: how far a hypothesis may trail the best, and how much a unit may win back.
_MARGIN, _GAIN = 30.0, 2.0
# Only a unit this near to its frame's best may be of an unknown word.
_HEARD = 3.0
_PRIME = 1_000_003
_NO_UNIT = -1
_is_unspaced = regex.compile(f"[{UNSPACED}]").match

# Its cost, its text's hash, its state, its unit at this frame, its acoustic score, whether its text
# ends in a space, and its place in the trail of units. A new one has its parent's place, negated.
type Hypothesis = tuple[float, int, State, int, float, bool, int]

# A text, its acoustic score and its number of units.
type Found = tuple[str, float, int]


def _as_tokens(spelling: bytes) -> bytes:
    """Write a unit as the trigram reads it: folded, and with spaces around a Han character."""
    written = (
        f" {c} " if _is_unspaced(c) else fold(c) if c == "'" or tokens(c) else " "
        for c in spelling.decode(errors="ignore")
    )
    return "".join(written).encode()


class Units(NamedTuple):
    """Spellings as `Automaton` has its entries, in sorted order, and the number of each."""

    text: Bytes
    starts: Ints
    numbers: Ints


@kernel
def _arcs(
    model: Automaton, units: Units, state: State, is_spaced: bool, only: int, out: Reached
) -> list[tuple[int, State, float]]:
    """Return the units that go on in known words, by their ranks, with states and scores.

    If `only` is a rank, return that unit alone, and let it have unknown words.
    """
    text, starts = units.text, units.starts
    low, high = (0, len(units.numbers)) if only < 0 else (only, only + 1)
    found, states, scores = [(0, state, 0.0)][:0], out.states, out.scores
    stack = [(low, high, 0, state, 0.0, is_spaced)]
    while stack:
        low, high, depth, at, score, after_space = stack.pop()
        while low < high and starts[low + 1] - starts[low] == depth:
            found.append((low, at, score))
            low += 1
        while low < high:
            byte = widen(text[starts[low] + depth])
            end = narrow(text, starts, low, high, depth, byte)[1]
            if byte == SPACE and after_space:
                stack.append((low, end, depth + 1, at, score, True))
            else:
                for k in range(step(model, at, byte, only >= 0, out)):
                    after = states[k, 0], states[k, 1], states[k, 2], states[k, 3]
                    stack.append((low, end, depth + 1, after, score + scores[k], byte == SPACE))
            low = end
    return found


@leaf_kernel
def _written(digest: int, is_spaced: bool, text: Bytes, start: int, end: int) -> tuple[int, bool]:
    """Return a text's hash after more bytes, and whether it then ends in a space."""
    for at in range(start, end):
        if text[at] != SPACE or not is_spaced:
            digest, is_spaced = digest * _PRIME + widen(text[at]), text[at] == SPACE
    return digest, is_spaced


@kernel
def _prune(found: list[Hypothesis], size: int, trail: list[tuple[int, int]]) -> list[Hypothesis]:
    kept, seen = found[:0], {0: 0}
    order = np.argsort(np.array([each[0] for each in found]))
    for index in order:
        cost, digest, state, unit, acoustic, is_spaced, place = found[index]
        if len(kept) == size or cost > found[order[0]][0] + _MARGIN:
            break
        shared = hash((state, unit == _NO_UNIT))
        own = hash((shared, digest, unit))
        if own not in seen and seen.get(shared, 0) < _IN_ONE_STATE:
            seen[own], seen[shared] = 1, seen.get(shared, 0) + 1
            if place < 0:
                trail.append((-place, unit))
                place = len(trail) - 1
            kept.append((cost, digest, state, unit, acoustic, is_spaced, place))
    return kept


@kernel
def _search(
    model: Automaton,
    units: Units,
    frames: Floats,
    weight: float,
    bonus: float,
    size: int,
    out: Reached,
) -> list[tuple[float, float, list[int]]]:
    """Return the cost, the acoustic score and the units' ranks of each hypothesis that ends.

    A frame has a column for each rank, and then the blank's.
    """
    start, trail = (model.start, 0, 0, BETWEEN), [(0, 0), (0, 0)]
    beam = [(0.0, 0, start, _NO_UNIT, 0.0, True, 1)]
    # What `_arcs` has given, for a state and a rank.
    numbers, known = {(start, -1): 0}, [_arcs(model, units, start, True, -1, out)]
    for frame in frames:
        found, best = beam[:0], frame[:-1].max()
        for cost, digest, state, last, acoustic, is_spaced, place in beam:
            for unit in (_NO_UNIT, last):
                own = frame[unit]
                found.append((cost - own, digest, state, unit, acoustic + own, is_spaced, place))
        # The beam as it is, followed by blanks, is already this good.
        worst = min(beam[0][0] + _MARGIN, beam[-1][0] if len(beam) == size else np.inf) - frame[-1]
        heard = np.flatnonzero(frame[:-1] > frame.max() - _HEARD)
        for cost, digest, state, last, acoustic, is_spaced, place in beam:
            if cost - best - _GAIN > worst:
                break
            for k in range(-1, len(heard)):
                only = heard[k] if k >= 0 else -1
                if k >= 0 and cost - frame[only] > worst:
                    continue
                number = numbers.setdefault((state, only), len(known))
                if number == len(known):
                    known.append(_arcs(model, units, state, is_spaced, only, out))
                for unit, after, score in known[number]:
                    total = cost - frame[unit] - weight * score - bonus
                    if total < worst and unit != last:
                        ends = units.starts[unit], units.starts[unit + 1]
                        longer, spaced = _written(digest, is_spaced, units.text, *ends)
                        own = acoustic + frame[unit]
                        found.append((total, longer, after, unit, own, spaced, -place))
            if len(found) > 6 * size:
                found = _prune(found, size, trail)
                worst = min(worst, found[-1][0] if len(found) == size else found[0][0] + _MARGIN)
        beam = _prune(found, size, trail)
    ended = [(0.0, 0.0, [0])][:0]
    for cost, _, state, _, acoustic, is_spaced, place in beam:
        ranks = [0][:0]
        while place > 1:
            place, rank = trail[place]
            ranks.append(rank)
        if is_spaced and state[3] == BETWEEN:
            ended.append((cost - weight * model.ending[state[0]], acoustic, ranks[::-1]))
        for k in range(0 if is_spaced else step(model, state, SPACE, True, out)):
            if out.states[k, 3] == BETWEEN:
                score = out.scores[k] + model.ending[out.states[k, 0]]
                ended.append((cost - weight * score, acoustic, ranks[::-1]))
    return ended


class FrameSearch:
    def __init__(self, spellings: Sequence[bytes], blank: int, beam: int) -> None:
        self._spellings, self._blank, self._size = spellings, blank, _HYPOTHESES * beam
        ranked = sorted((_as_tokens(each), n) for n, each in enumerate(spellings) if n != blank)
        self._units = Units(
            np.frombuffer(b"".join(text for text, _ in ranked), np.uint8).copy(),
            np.array([0, *accumulate(len(text) for text, _ in ranked)]),
            np.array([number for _, number in ranked]),
        )

    def _found(self, units: np.ndarray, score: float) -> Found:
        text = b"".join(self._spellings[unit] for unit in units)
        return text.decode(errors="ignore"), score, len(units)

    def greedy(self, log_probs: np.ndarray) -> Found:
        best = log_probs[:, : len(self._spellings)].argmax(axis=1)
        units = best[(best != self._blank) & (np.diff(best, prepend=-1) != 0)]
        return self._found(units, float(log_probs[np.arange(len(best)), best].sum()))

    def run(
        self, log_probs: np.ndarray, model: Automaton, weight: float, bonus: float
    ) -> Iterator[Found]:
        """Yield the best hypotheses, best first. A text may come more than once."""
        numbers = self._units.numbers
        frames = np.ascontiguousarray(log_probs[:, [*numbers, self._blank]], np.float64)
        ended = _search(
            model, self._units, frames, float(weight), float(bonus), self._size, Reached.room(model)
        )
        return (self._found(numbers[ranks], score) for _, score, ranks in sorted(ended))
