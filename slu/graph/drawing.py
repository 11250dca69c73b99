"""Graphs as pictures, through Graphviz."""

import html
import subprocess
from collections.abc import Iterable
from typing import NamedTuple

from slu.errors import InputError
from slu.graph.wordgraph import WordGraph

MAX_ARCS = 2000


class Edge(NamedTuple):
    source: int
    target: int
    label: str
    bold: bool = False


def word_edges(graph: WordGraph) -> list[Edge]:
    """Return an edge for each arc, with its posterior. One that is over 0.5 is bold."""
    return [
        Edge(source, target, f"{word or 'ε'} / {posterior:.2g}", posterior > 0.5)
        for (source, target, word, _), posterior in zip(graph, graph.posteriors(), strict=True)
    ]


def _quoted(text: str) -> str:
    """Quote a label, in which Graphviz would read backslashes and HTML entities."""
    return '"' + html.escape(text).replace("\\", "\\\\") + '"'


def to_dot(panels: Iterable[tuple[str, list[Edge]]]) -> str:
    """Return Graphviz input that draws titled graphs one above the other."""
    lines = ["digraph {", "rankdir=LR; node [shape=circle]; edge [fontsize=11];"]
    for number, (title, edges) in reversed(list(enumerate(panels))):
        if len(edges) > MAX_ARCS:
            raise InputError(
                f"{len(edges)} arcs are more than the {MAX_ARCS} that can be drawn. Give a --beam."
            )
        nodes = sorted({0, *(node for edge in edges for node in edge[:2])})
        lines.append(f"subgraph cluster{number} {{ label={_quoted(title)}; color=gray;")
        lines += (f'g{number}n{node} [label="{node}"];' for node in nodes)
        lines += (
            f"g{number}n{source} -> g{number}n{target} "
            f"[label={_quoted(label)}, {'penwidth=2' if bold else 'color=gray50'}];"
            for source, target, label, bold in edges
        )
        lines.append("}")
    return "\n".join([*lines, "}"])


def to_svg(dot: str) -> str:
    done = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise InputError(f"Graphviz could not draw the graph: {done.stderr.strip()}")
    return done.stdout.rstrip()
