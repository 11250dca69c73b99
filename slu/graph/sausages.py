"""Confusion networks as Kaldi's `lattice-mbr-decode` writes them: `key [ a 0.9 <eps> 0.1 ] ...`."""

import math
from collections.abc import Callable, Iterable

from slu.errors import InputError
from slu.graph.symbols import to_symbol
from slu.graph.wordgraph import WordGraph

_FORM = "write a confusion network as [ word probability word probability ] [ ... ]."


def parse_sausages(line: str, word_of: Callable[[str], str]) -> WordGraph:
    """Return the graph of one line. `word_of` gives the word for a symbol or an id."""
    arcs, node, fields = [], 0, iter(line.split())
    for opening in fields:
        if opening != "[":
            raise InputError(_FORM)
        shares: dict[str, float] = {}
        try:
            while (symbol := next(fields)) != "]":
                share = float(next(fields))
                if not 0 <= share < math.inf:
                    raise ValueError
                shares[symbol] = shares.get(symbol, 0) + share
        except (StopIteration, ValueError):
            raise InputError(_FORM) from None
        column = [
            (node, node + 1, word_of(symbol), math.log(share))
            for symbol, share in shares.items()
            if share
        ]
        if any(arc[2] for arc in column):
            arcs += column
            node += 1
    return WordGraph.from_arcs(arcs, 0, node)


def format_sausages(columns: Iterable[Iterable[tuple[str, float]]]) -> str:
    pairs = (" ".join(f"{to_symbol(word)} {share:.4g}" for word, share in each) for each in columns)
    return " ".join(f"[ {each} ]" for each in pairs)
