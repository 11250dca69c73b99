import math
import random
from collections import defaultdict

import pytest
from rapidfuzz.distance import Levenshtein

from slu.errors import InputError
from slu.graph.store import read_graphs, write_graphs
from slu.graph.wordgraph import WordGraph


def random_lattice(seed):
    """Shuffled arcs between shuffled nodes, with dead ends, and all its paths' raw scores."""
    rng = random.Random(seed)
    names = rng.sample(range(100), rng.randint(2, 8))
    pairs = [(i, i + 1) for i in range(len(names) - 1)]
    pairs += [sorted(rng.sample(range(len(names)), 2)) for _ in range(rng.randint(0, 12))]
    arcs = [
        (names[i], names[j], rng.choice(["", "a", "b", "c"]), rng.gauss(0, 2)) for i, j in pairs
    ]
    arcs += [(rng.choice(names), 100, "dead", 0.0), (101, rng.choice(names[1:]), "unborn", 0.0)]
    rng.shuffle(arcs)

    def paths(node):
        if node == names[-1]:
            yield (), 0
        for source, target, word, score in arcs:
            if source == node:
                yield from (
                    ((word, *rest) if word else rest, score + s) for rest, s in paths(target)
                )

    return WordGraph.from_arcs(arcs, names[0], names[-1]), list(paths(names[0]))


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_brute_force(seed, sentences):
    graph, paths = random_lattice(seed)
    total, expected = sum(math.exp(score) for _, score in paths), defaultdict(float)
    for words, score in paths:
        expected[words] += math.exp(score) / total
    assert sentences(graph) == pytest.approx(expected)

    ranked = sorted(expected.items(), key=lambda each: -each[1])
    for count in (1, 3, 1000):
        found = graph.nbest(count)
        assert [words for words, _ in found] == [words for words, _ in ranked[:count]]
        assert dict(found) == pytest.approx(dict(ranked[:count]))

    for reference in ([], ["a"], ["b", "x", "a", "c"], list("abcabcabc")):
        nearest = min(Levenshtein.distance(reference, words) for words in expected)
        assert graph.oracle_errors(reference) == nearest

    uses = sum(p for arc, p in zip(graph, graph.posteriors(), strict=True) if arc.word == "a")
    assert uses == pytest.approx(sum(p * words.count("a") for words, p in expected.items()))

    best = max(score for _, score in paths)
    assert set(sentences(graph.pruned(0))) == {words for words, s in paths if s > best - 1e-9}
    assert set(sentences(graph.pruned(2))) >= {words for words, s in paths if s > best - 2}


def test_files_give_back_every_bit(tmp_path):
    graphs = {f"u-{seed}": random_lattice(seed)[0] for seed in range(30)}
    odd = ["m^{me}", "{", "<s>", "<eps>", "#0", "\\<eps>", "12", "1,5", "播"]
    graphs |= {"odd": WordGraph.from_tokens(odd), "z": WordGraph.from_tokens([])}
    write_graphs(tmp_path, graphs.items())
    read = dict(read_graphs(tmp_path))
    assert {key: list(graph) for key, graph in read.items()} == {
        key: list(graph) for key, graph in graphs.items()
    }
    assert read["z"].nbest(5) == [((), 1.0)]


def test_a_cycle_is_refused():
    with pytest.raises(InputError, match="cycle"):
        WordGraph.from_arcs([(0, 1, "a", 0), (1, 2, "b", 0), (2, 1, "c", 0), (2, 3, "d", 0)], 0, 3)


def test_a_long_flat_graph_has_best_sentences():
    arcs = [(i, i + 1, word, 0.0) for i in range(300) for word in ("", "a", "b", "c")]
    found = WordGraph.from_arcs(arcs, 0, 300).nbest(3)
    assert len(dict(found)) == 3
    assert all(probability > 0 for _, probability in found)
