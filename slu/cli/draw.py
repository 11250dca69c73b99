"""Draw one utterance's word graph, and with --model its graph of concepts."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.concepts.graph_of_concepts import best_path, graph_of_concepts
from slu.concepts.segments import concept_name
from slu.concepts.system import ConceptSystem
from slu.domain.items import parse_items
from slu.domain.text import join
from slu.errors import InputError
from slu.files import inputs_protected, write_lines
from slu.graph.drawing import Edge, to_dot, to_svg, word_edges
from slu.graph.store import read_graphs
from slu.graph.utterance import Utterance
from slu.graph.wordgraph import WordGraph
from slu.model import Model


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("graphs", metavar="GRAPH_DIR", type=Path)
    parser.add_argument("key", metavar="UTTERANCE")
    parser.add_argument("output", metavar="OUT", help="an SVG file, Graphviz's input as .dot, or -")
    parser.add_argument("--model", type=Path, help="a `concepts` system's directory")
    parser.add_argument("--context", default="", help="the system's previous turn, as items")
    parser.add_argument("--beam", type=float, help="prune the word graph first")
    parser.add_argument(
        "--arcs", type=int, default=8, help="how many concept arcs to draw beside the best path"
    )


def _concept_edges(args: Namespace, graph: WordGraph) -> list[Edge]:
    model = Model(args.model)
    if not isinstance(system := model.system, ConceptSystem):
        raise InputError(f"{args.model} is no `concepts` system. Try exp/slu/concepts/seed1.")
    inputs = model.description.inputs
    tuned = inputs.get(args.graphs.resolve().parent.name, inputs[model.input])
    decoder = system.decoder(tuned.parameters)
    prepared = system.prepare(
        Utterance(args.key, graph, context=parse_items(args.context)), typed=True
    )
    arcs = graph_of_concepts(decoder, prepared)
    best = best_path(decoder, prepared, arcs)[1]
    others = sorted(
        set(arcs) - set(best), key=lambda arc: (-arc.score / len(arc.segment.words), arc[:3])
    )
    return [
        Edge(
            arc.source,
            arc.target,
            f"{join(arc.segment.words)} : {concept_name(arc.segment.concept)} / {arc.score:.1f}",
            arc in best,
        )
        for arc in best + others[: max(0, args.arcs)]
    ]


@inputs_protected()
def run(args: Namespace) -> None:
    graph = next((graph for key, graph in read_graphs(args.graphs) if key == args.key), None)
    if graph is None:
        raise InputError(f"{args.graphs} has no utterance '{args.key}'.")
    if args.beam is not None:
        graph = graph.pruned(max(0, args.beam))
    panels = [(f"{args.key}: words", word_edges(graph))]
    if args.model:
        panels.append((f"{args.key}: concepts", _concept_edges(args, graph)))
    dot = to_dot(panels)
    write_lines(args.output, [dot if args.output.endswith(".dot") else to_svg(dot)])
