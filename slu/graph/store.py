"""A directory of word graphs: Kaldi text lattices in `lat.txt`, with `words.txt`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from slu.errors import InputError
from slu.files import write_lines
from slu.graph.lattices import read_lattices
from slu.graph.settings import InputSettings
from slu.graph.streams import open_stream
from slu.graph.symbols import Symbols, write_symbols
from slu.graph.wordgraph import EPSILON, WordGraph


def write_graphs(directory: Path, graphs: Iterable[tuple[str, WordGraph]]) -> None:
    """CompactLattices whose graph cost is the whole weight, to the last bit."""
    ids = {EPSILON: 0}

    def entries() -> Iterator[str]:
        for key, graph in graphs:
            own = [ids.setdefault(word, len(ids)) for word in graph.words]
            arcs = zip(*graph.arcs.tolist(), graph.weights.tolist(), strict=True)
            lines = [f"{i} {j} {own[label]} {-weight or 0},0,\n" for i, j, label, weight in arcs]
            yield f"{key} \n{''.join(lines)}{graph.nodes - 1} 0,0,\n"
        # Before lat.txt gets its name, so that it never stands without its words.
        write_symbols(directory / "words.txt", ids)

    write_lines(directory / "lat.txt", entries())


def read_graphs(directory: Path) -> Iterator[tuple[str, WordGraph]]:
    path = directory / "lat.txt"
    if not path.is_file():
        raise InputError(f"there is no {path}. Make it with 'slu graph', or stage 9 of a recipe.")
    with open_stream(path) as stream:
        yield from read_lattices(stream, path, Symbols(directory / "words.txt"), InputSettings())
