"""The peer: OpenFst's composition and shortest path, on transducers that are already compiled.

Usage: openfst_decode.py DIRECTORY. Prints each graph's key, log score and parts.
"""

import sys
from functools import cache

import pywrapfst as fst


def decode(graph: fst.Fst, model: fst.Fst) -> tuple[float, list[int]]:
    path = fst.shortestpath(fst.compose(graph, model, connect=False))
    state, cost, written = path.start(), 0.0, []
    while arc := next(iter(path.arcs(state)), None):
        state, cost = arc.nextstate, cost + float(arc.weight)
        written += [arc.olabel - 1] if arc.olabel else []
    return -cost - float(path.final(state)), written


if __name__ == "__main__":
    model = cache(lambda name: fst.Fst.read(f"{sys.argv[1]}/{name}.fst"))
    for name, graph in fst.FarReader.open(f"{sys.argv[1]}/graphs.far"):
        key, context = name.split()
        score, parts = decode(graph, model(context))
        print(key, score, *parts)
