"""The parser: the matches of a grammar's rules in a lattice of pieces, each computed once.

No rule holds itself and each state keeps few values, so the time is linear in the lattice.
"""

import math
from collections.abc import Iterable
from heapq import heappop, heappush

from slu.values.grammar import Grammar, State
from slu.values.lexer import Pieces
from slu.values.notation import INVALID, Value, is_within

# A state keeps this many of the cheapest values at each node.
BEAM = 16
# What it costs to take a word for another that sounds like it.
SOUND_COST = 1.5

# The arcs of a word graph that a match runs over.
type Path = tuple[int, ...]
# The node at which a match ends, its value, its cost and its path.
type Match = tuple[int, Value, float, Path]
# For each node, the matches of each terminal that starts there.
type Lattice = list[dict[str, list[Match]]]


def text_lattice(grammar: Grammar, words: Iterable[Pieces], by_sound: bool = False) -> Lattice:
    """Return the lattice of one phrase, which ends at the last node."""
    lattice: Lattice = []
    for pieces in words:
        for terminals in pieces:
            node = len(lattice)
            lattice.append({key: [(node + n, value, 0.0, ())] for key, n, value in terminals})
            for key in grammar.sounds.get(terminals[0].key, ()) if by_sound else ():
                lattice[node][key] = [(node + terminals[0].size, None, SOUND_COST, ())]
    lattice.append({})
    return lattice


class TooAmbiguousError(Exception):
    """The lattice has more readings than the parser was allowed steps for."""


class Chart:
    def __init__(self, grammar: Grammar, lattice: Lattice) -> None:
        self.grammar, self.lattice = grammar, lattice
        self.steps_left = math.inf
        self._matches = [dict(terminals) for terminals in lattice]
        self._present = set().union(*lattice)

    def matches(self, rule: str, start: int) -> list[Match]:
        """Return the cheapest match of a rule for each end and value, cheapest first."""
        lattice, known = self.lattice, self._matches
        if (before := known[start].get(f"<{rule}>")) is not None:
            return before
        found: list[Match] = []
        known[start][f"<{rule}>"] = found
        queue: list[tuple[float, int, State, int, Value, Path]] = [
            (0.0, 0, self.grammar.start(rule), start, None, ())
        ]
        values: dict[tuple[State | None, int], list[Value]] = {}
        order = 0
        while queue:
            cost, _, state, node, value, path = heappop(queue)
            seen = values.setdefault((state, node), [])
            if value in seen or len(seen) == BEAM:
                continue
            seen.append(value)
            if state.is_final and value not in (ended := values.setdefault((None, node), [])):
                ended.append(value)
                found.append((node, value, cost, path))
            terminals = lattice[node]
            for (operator, constant, more), target in state.constants:
                if target.may_end or not target.first.isdisjoint(terminals):
                    order += 1
                    joined = operator(value, constant)
                    heappush(queue, (cost + more, order, target, node, joined, path))
            if state.first.isdisjoint(terminals):
                continue
            for key in terminals:
                if key in state.words:
                    target = state.words[key].target
                    for end, _, more, arcs in terminals[key]:
                        order += 1
                        heappush(queue, (cost + more, order, target, end, value, path + arcs))
            for key, (inner, operator, bounds, _), first, arc in state.calls:
                if first.isdisjoint(terminals):
                    continue
                matches, target = known[node].get(key), arc.target
                if not target.may_end and target.first.isdisjoint(self._present):
                    continue
                for end, read, more, arcs in (
                    self.matches(inner, node) if matches is None else matches
                ):
                    if not target.may_end and target.first.isdisjoint(lattice[end]):
                        continue
                    if bounds and not is_within(read, bounds):
                        continue
                    if (joined := operator(value, read)) is not INVALID:
                        order += 1
                        heappush(queue, (cost + more, order, target, end, joined, path + arcs))
        self.spend(order)
        return found

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooAmbiguousError
