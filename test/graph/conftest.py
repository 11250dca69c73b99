import math
from collections import defaultdict

import pytest


@pytest.fixture(scope="session")
def sentences():
    """A graph's sentences with their probabilities, by walking every path."""

    def walk(graph):
        leaving, found = defaultdict(list), defaultdict(float)
        for arc in graph:
            leaving[arc.source].append(arc)
        stack = [(0, (), 0.0)]
        while stack:
            node, words, score = stack.pop()
            if node == graph.nodes - 1:
                found[words] += math.exp(score)
            for _, target, word, weight in leaving[node]:
                stack.append((target, (*words, word) if word else words, score + weight))
        return dict(found)

    return walk


@pytest.fixture(scope="session")
def formats(corpora):
    if not (corpora.parent / "formats").is_dir():
        pytest.skip("the samples of other tools' files are not beside $SLU_CORPORA")
    return corpora.parent / "formats"
