"""The class trigram as an automaton over bytes, for a compiled search.

Each history's followers, and each list of values, is a table of sorted strings. A state is the
range of one table that starts with the bytes read so far, so nothing is expanded beforehand.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slu.kernels import leaf_kernel

type Bytes = NDArray[np.uint8]
type Ints = NDArray[np.int64]
type Floats = NDArray[np.float64]
# A history, the range of a table's entries, and the number of bytes read of them.
type State = tuple[int, int, int, int]

SPACE = 32
# In the place of that number: between words, and inside an unknown word.
BETWEEN, IN_UNKNOWN = 0, -1


class Automaton(NamedTuple):
    """Entry `e` is `text[starts[e]:starts[e + 1]]`, ends in a space, and stands for `symbols[e]`.

    `sums` accumulates the entries' weights. History `h` enters the tables `first[h]:first[h + 1]`,
    of which table `t` is the entries `ranges[t]`, with the probability `shares[t]` for each unit of
    weight. Or it backs off to the history `lower[h]`, with the probability `rest[h]`.
    """

    text: Bytes
    starts: Ints
    symbols: Ints
    sums: Floats
    first: Ints
    ranges: Ints
    shares: Floats
    lower: Ints
    rest: Floats
    # Each history's last symbol, and its log probabilities of the end and of an unknown word.
    last: Ints
    ending: Floats
    unknown: Floats
    # History `s` is the symbol `s` alone. Those of two symbols follow, in the order of `pairs`.
    symbol_count: int
    pairs: Ints
    start: int
    after_unknown: int
    # What any byte gains, and what one of an unknown word costs instead.
    rate: float
    unknown_cost: float


class Reached(NamedTuple):
    """Room for what one step reaches."""

    states: Ints
    scores: Floats

    @classmethod
    def room(cls, model: Automaton) -> "Reached":
        # Each of three orders may enter each table, and both end an entry and go on in others.
        size = 6 * int(np.diff(model.first).max()) + 1
        return cls(np.zeros((size, 4), np.int64), np.zeros(size))


@leaf_kernel
def narrow(
    text: Bytes, starts: Ints, low: int, high: int, depth: int, byte: int
) -> tuple[int, int]:
    """Return those of a range of sorted strings, all longer than `depth`, with this byte there."""
    found, top = low, high
    while found < top:
        middle = (found + top) // 2
        found, top = (middle + 1, top) if text[starts[middle] + depth] < byte else (found, middle)
    end, top = found, high
    while end < top:
        middle = (end + top) // 2
        end, top = (middle + 1, top) if text[starts[middle] + depth] == byte else (end, middle)
    return found, end


@leaf_kernel
def _add(out: Reached, count: int, state: State, score: float) -> int:
    for k in range(4):
        out.states[count, k] = state[k]
    out.scores[count] = score
    return count + 1


@leaf_kernel
def _enter(
    model: Automaton, state: State, byte: int, probability: float, out: Reached, count: int
) -> int:
    """Read a byte within a range. `probability` is that of each unit of its weight."""
    history, low, high, depth = state
    low, high = narrow(model.text, model.starts, low, high, depth, byte)
    if low < high and model.starts[low + 1] - model.starts[low] == depth + 1:
        symbol = model.symbols[low]
        pair = model.last[history] * model.symbol_count + symbol
        at = np.searchsorted(model.pairs, pair)
        following = model.symbol_count + at if model.pairs[at] == pair else symbol
        score = model.rate + np.log(probability * (model.sums[low + 1] - model.sums[low]))
        count, low = _add(out, count, (following, 0, 0, BETWEEN), score), low + 1
    if low < high:
        score = model.rate + np.log(probability * (model.sums[high] - model.sums[low]))
        count = _add(out, count, (history, low, high, depth + 1), score)
    return count


@leaf_kernel
def step(model: Automaton, state: State, byte: int, is_open: bool, out: Reached) -> int:
    """Write the states that a byte leads to, and count them. `is_open` allows unknown words."""
    (history, low, high, depth), count = state, 0
    if depth > 0:
        return _enter(model, state, byte, 1 / (model.sums[high] - model.sums[low]), out, 0)
    if is_open:
        score = (model.unknown[history] if depth == BETWEEN else 0.0) - model.unknown_cost
        place = BETWEEN if byte == SPACE else IN_UNKNOWN
        count = _add(out, 0, (model.after_unknown, 0, 0, place), score)
    order, share = history if depth == BETWEEN else -1, 1.0
    while order >= 0:
        for table in range(model.first[order], model.first[order + 1]):
            # Only the last symbol matters from here on, so more states are equal.
            whole = model.last[history], model.ranges[table, 0], model.ranges[table, 1], 0
            count = _enter(model, whole, byte, share * model.shares[table], out, count)
        order, share = model.lower[order], share * model.rest[order]
    return count
