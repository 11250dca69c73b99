"""A directory of word graphs: Kaldi text lattices in `lat.txt`, with `words.txt`."""

import io
from codecs import BOM_UTF8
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
    """Write text CompactLattices, with each whole weight as an exact graph cost."""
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


def _seek(stream: io.BufferedReader, key: str) -> None:
    """Move to an utterance's lattice without parsing those before it."""
    wanted, at, is_key = [key.encode()], 0, True
    for line in stream:
        if is_key and line.removeprefix(BOM_UTF8).split() == wanted:
            break
        at, is_key = at + len(line), line.isspace()
    stream.seek(at)


def read_graphs(directory: Path, first: str | None = None) -> Iterator[tuple[str, WordGraph]]:
    """Yield a directory's graphs, or only those from the key `first` on."""
    path = directory / "lat.txt"
    if not path.is_file():
        raise InputError(f"there is no {path}. Make it with 'slu graph', or stage 9 of a recipe.")
    with open_stream(path) as stream:
        if first:
            _seek(stream, first)
        yield from read_lattices(stream, path, Symbols(directory / "words.txt"), InputSettings())
