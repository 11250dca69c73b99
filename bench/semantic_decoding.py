"""`slu decode` beside OpenFst with the same models, on all the n-best lists of a recipe's data.

Usage: python -m bench.semantic_decoding WORK_DIR INPUT, after a run of the `concepts` system.
"""

import json
import random
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pywrapfst as fst

from bench.alignment import all_lists
from bench.openfst_model import acceptor, lexical_model, whole_model
from bench.timing import Timed, timed
from slu.concepts.system import ConceptSystem
from slu.corpora.datadir import DataDir
from slu.domain.items import Item, format_items
from slu.files import read_lines
from slu.graph.combine import combine
from slu.graph.settings import InputSettings
from slu.graph.store import write_graphs
from slu.graph.wordgraph import WordGraph
from slu.kaldi.tables import read_parsed, write_table
from slu.model import Model
from slu.packed.description import Description

type Graphs = dict[str, WordGraph]
type Contexts = dict[str, list[Item]]


def _slu_decode(folder: Path, name: str, graphs: Graphs, contexts: Contexts) -> Timed:
    write_graphs(folder / "graphs" / name / "all", graphs.items())
    write_table(
        folder / "graphs" / name / "all/text",
        {key: " ".join(each.best()) for key, each in graphs.items()},
    )
    write_table(folder / "data/all/utt2spk", dict.fromkeys(graphs, "speaker"))
    write_table(folder / "data/all/context", {k: format_items(c) for k, c in contexts.items()})
    options = "--input", name, "--graphs", folder / "graphs" / name / "all"
    return timed(
        "slu", "decode", *options, folder / "model", folder / "data/all", folder / "decoded"
    )


def _compile(folder: Path, model: Model, name: str, graphs: Graphs, contexts: Contexts) -> None:
    """None of this is counted against OpenFst."""
    assert isinstance(model.system, ConceptSystem)
    decoder = model.system.decoder(model.description.inputs[name].parameters)
    words = sorted({word for graph in graphs.values() for word in graph.words[1:]})
    labels = {word: label for label, word in enumerate(words, 1)}
    lexical, numbers = lexical_model(decoder, labels), dict[tuple[str, ...], int]()
    archive = fst.FarWriter.create(str(folder / "graphs.far"))
    for key, graph in graphs.items():
        prepared = decoder.model.prepare(graph, contexts[key])
        context = prepared.context
        if context not in numbers:
            numbers[context] = len(numbers)
            whole_model(lexical, decoder, context).write(str(folder / f"{numbers[context]}.fst"))
        archive[f"{key} {numbers[context]}"] = acceptor(decoder, prepared, labels)


def large_lattice(words: list[str], arcs: int) -> WordGraph:
    """500 frames of 20 nodes, each with arcs to the next three frames."""
    rng, width = random.Random(0), 20
    last = arcs // 10 + 1
    links = [(0, node, "", 0.0) for node in range(1, width + 1)]
    for node in range(1, last):
        ahead = node + width - (node - 1) % width
        targets = [node + width, *(ahead + rng.randrange(3 * width) for _ in range(9))]
        links += ((node, min(last, to), rng.choice(words), rng.gauss(0, 2)) for to in targets)
    return WordGraph.from_arcs(links, 0, last)


def _score(line: str) -> float:
    return float(line.split()[0])


def main(work: Path, name: str, folder: Path) -> None:
    shutil.copytree(work / "exp/slu/concepts/seed1", folder / "model")
    description = Description.read(folder / "model")
    # The bonus depends on each turn's values, which a compiled transducer cannot know.
    description.inputs[name].parameters["context_bonus"] = 0
    description.write(folder / "model")
    model, lists = Model(folder / "model"), all_lists(work)
    sets = {path: DataDir(path) for path in {each[2] for each in lists.values()}}
    contexts = {
        key: sets[path].context.get(original, []) for key, (_, original, path) in lists.items()
    }
    graphs = {
        key: combine({"": each[0]}, InputSettings(), model.domain.pronouncer)
        for key, each in lists.items()
    }
    _compile(folder, model, name, graphs, contexts)
    # Kernels are compiled on the first run after installation, and never again.
    *_, start = (_slu_decode(folder, name, dict(list(graphs.items())[:10]), {}) for _ in range(2))
    ours = _slu_decode(folder, name, graphs, contexts)
    alike = timed(sys.executable, "-m", "bench.concept_decode", folder, name, output=folder / "own")
    peer = timed(sys.executable, "-m", "bench.openfst_decode", folder, output=folder / "peer")
    theirs, own = (read_parsed(folder / each, _score) for each in ("peer", "own"))
    details = (json.loads(line) for _, line in read_lines(folder / "decoded/details.jsonl"))
    decoded = {row["key"]: row["score"] for row in details}
    gap = max(abs(found[key] - theirs[key]) for found in (own, decoded) for key in graphs)
    print(f"{len(graphs)} graphs; the best scores differ by at most {gap:.4f}")
    print(f"OpenFst, best path only: {peer}")
    print(f"slu, best path only: {alike}: {peer.cpu / alike.cpu:.1f} times as fast")
    print(f"slu decode, with confidences: {ours}: {peer.cpu / ours.cpu:.1f} times as fast")
    print(f"slu decode of ten graphs: {start}")

    vocabulary = sorted({word for graph in graphs.values() for word in graph.words[1:]})
    large = large_lattice(vocabulary, 100_000)
    print(
        f"one lattice of {len(large.weights)} arcs: {_slu_decode(folder, name, {'u': large}, {})}"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), sys.argv[2], Path(temporary))
