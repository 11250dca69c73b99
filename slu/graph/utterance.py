"""The input of a system: a word graph with its text, context and acoustic features."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from slu.domain.items import Item
from slu.domain.quantities import FIXED_NOW
from slu.domain.text import MAX_TOKENS, Token, join, tokenize, too_long
from slu.graph.wordgraph import WordGraph

# Each candidate of an utterance asks for its text.
_tokenized = lru_cache(maxsize=16)(tokenize)


@dataclass
class Utterance:
    """`text` is the top hypothesis as written, and `context` the system's previous turn.

    One that is past a limit has an empty graph, and says why in `fault`. Dates count from `now`.
    `parts` gives the graph's tokens for each word of the text that has been cut up.
    """

    key: str
    graph: WordGraph
    text: str = ""
    context: Sequence[Item] = ()
    acoustic: NDArray[np.float32] | None = None
    fault: str = ""
    now: datetime = FIXED_NOW
    parts: Mapping[str, Sequence[Token]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.graph.nodes > MAX_TOKENS and (fault := too_long(self.graph.longest())):
            self.graph, self.fault = WordGraph.from_tokens(()), fault

    def _cut_up(self, unit: Token) -> Iterator[Token]:
        # Folding can change a word's length, as that of ß does.
        size, written = len(unit.text), unit.end - unit.start
        for text, start, end in self.parts.get(unit.text, [Token(unit.text, 0, size)]):
            yield Token(text, *(unit.start + round(k * written / size) for k in (start, end)))

    def written(self, path: Sequence[str], language: str) -> tuple[str, list[Token]]:
        """Return a path as text, in the input's spelling if that is known, with its tokens."""
        units = list(_tokenized(self.text, language))
        if self.parts:
            units = [part for unit in units for part in self._cut_up(unit)]
        if [unit.text for unit in units] == list(path):
            return self.text, units
        text, units, end = join(path), [], 0
        for token in path:
            start = text.index(token, end)
            end = start + len(token)
            units.append(Token(token, start, end))
        return text, units
