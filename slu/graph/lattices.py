"""Kaldi's archives of Lattice and CompactLattice, as text or binary."""

import io
import math
import struct
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import islice
from typing import Any

from slu.errors import InputError
from slu.files import PathLike
from slu.graph.settings import InputSettings
from slu.graph.symbols import Symbols
from slu.graph.wordgraph import EPSILON, MAX_ARCS, TOO_MANY_ARCS, WordGraph

DEFAULT_ACOUSTIC_SCALE = 0.1

_FST_MAGIC = struct.pack("<i", 2125659606)
_FINAL = (1 << 31) - 1
_CUT_SHORT = "the archive ends inside this lattice. Copy or write it again."
# For each arc type: the layout of its two costs, and whether transition ids follow them.
_ARC_TYPES = {
    b"lattice4": ("<2f", False),
    b"lattice8": ("<2d", False),
    b"compactlattice44": ("<2f", True),
    b"compactlattice84": ("<2d", True),
}

type _Arcs = list[tuple[int, int, str, float]]


class _Reader:
    """Reads one lattice at a time, with an arc from each of its final states to `_FINAL`."""

    def __init__(self, stream: io.BufferedReader, words: Symbols, settings: InputSettings) -> None:
        self.stream, self.words, self.lm_scale = stream, words, settings.lm_scale
        scale = settings.acoustic_scale
        self.acoustic_scale = DEFAULT_ACOUSTIC_SCALE if scale is None else scale

    def key(self) -> tuple[str, bool] | None:
        """Return the next key and whether its lattice is binary, or None at the end."""
        key, read = bytearray(), self.stream.read
        while (byte := read(1)).isspace():
            pass
        while byte.strip():
            key += byte
            byte = read(1)
        if not (name := key.removeprefix(BOM_UTF8).decode()):
            return self.key() if key else None
        if byte == b" " and self.stream.peek(1)[:1] in (b"\0", _FST_MAGIC[:1]):
            return name, True
        rest = b"" if byte == b"\n" else self.stream.readline()
        return "_".join([name, *rest.decode().split()]), False

    def score(self, graph_cost: float, acoustic_cost: float) -> float:
        if math.inf in (graph_cost, acoustic_cost):
            return -math.inf
        return -self.lm_scale * graph_cost - self.acoustic_scale * acoustic_cost

    def text(self) -> tuple[_Arcs, int]:
        arcs: _Arcs = []
        line, words = b"\n", self.words
        for line in islice(self.stream, MAX_ARCS + 1):
            if not (size := len(fields := line.decode().split())):
                break
            try:
                score = 0.0
                if (size == 4 and "," in fields[3]) or size in (2, 5):
                    size -= 1
                    graph_cost, acoustic_cost = fields[size].split(",")[:2]
                    score = self.score(float(graph_cost or 0), float(acoustic_cost or 0))
                if size > 4:
                    raise ValueError
                source, target = int(fields[0]), int(fields[1]) if size > 1 else _FINAL
            except ValueError:
                if not line.endswith(b"\n"):
                    raise InputError(_CUT_SHORT) from None
                raise InputError(
                    f"cannot read the line '{line.decode().strip()[:80]}'. Expected "
                    "'from to word graph_cost,acoustic_cost', and a blank line after each lattice."
                ) from None
            arcs.append((source, target, words[fields[size - 1]] if size > 1 else EPSILON, score))
        if line.strip() and len(arcs) <= MAX_ARCS and all(arc[1] != _FINAL for arc in arcs):
            raise InputError(_CUT_SHORT)
        return arcs, arcs[0][0] if arcs else 0

    def _bytes(self, size: int) -> bytes:
        if not 0 <= size <= 1 << 26:
            raise InputError("the lattice is damaged.")
        if len(data := self.stream.read(size)) < size:
            raise InputError(_CUT_SHORT)
        return data

    def _unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self._bytes(struct.calcsize(layout)))

    def _weight(self, costs: str, compact: bool) -> float:
        score = self.score(*self._unpack(costs))
        if compact:
            self._bytes(4 * self._unpack("<i")[0])
        return score

    def binary(self) -> tuple[_Arcs, int]:
        """Read a lattice in OpenFst's vector format."""
        if self.stream.peek(1).startswith(b"\0"):
            self._bytes(2)
        if self._bytes(4) != _FST_MAGIC:
            raise InputError("this is not a lattice.")
        kind, arc_type = (self._bytes(self._unpack("<i")[0]) for _ in range(2))
        _, flags, _, start, states, _ = self._unpack("<iiQqqq")
        if kind != b"vector" or arc_type not in _ARC_TYPES or flags & 3:
            raise InputError("this FST is not a Kaldi Lattice or CompactLattice.")
        arcs: _Arcs = []
        for state in range(states):
            if (score := self._weight(*_ARC_TYPES[arc_type])) != -math.inf:
                arcs.append((state, _FINAL, EPSILON, score))
            for _ in range(self._unpack("<q")[0]):
                word = self.words[str(self._unpack("<iI")[1])]
                score = self._weight(*_ARC_TYPES[arc_type])
                arcs.append((state, self._unpack("<i")[0], word, score))
            if len(arcs) > MAX_ARCS:
                break
        return arcs, start


def _graph(arcs: _Arcs, start: int) -> WordGraph:
    if len(arcs) > MAX_ARCS:
        raise InputError(TOO_MANY_ARCS)
    finals = [arc for arc in arcs if arc[1] == _FINAL]
    if len(finals) == 1 and arcs[-1][1] == _FINAL and finals[0][3] > -math.inf:
        return WordGraph.from_arcs(arcs[:-1], start, finals[0][0])
    return WordGraph.from_arcs(arcs, start, _FINAL)


def read_lattices(
    stream: io.BufferedReader, where: PathLike, words: Symbols, settings: InputSettings
) -> Iterator[tuple[str, WordGraph]]:
    reader, place = _Reader(stream, words, settings), f"{where}"
    try:
        while entry := reader.key():
            key, is_binary = entry
            place = f"{where}: {key}"
            yield key, _graph(*(reader.binary() if is_binary else reader.text()))
            place = f"{where}: after {key}"
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except (EOFError, zlib.error):
        raise InputError(f"{place}: the archive is cut short or damaged. Copy it again.") from None
    except UnicodeDecodeError:
        raise InputError(f"{place}: this is neither UTF-8 text nor a binary lattice.") from None
