import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from slu.domain.pronunciation import Pronouncer
from slu.errors import InputError
from slu.graph.alignment import align, guide_tree
from slu.graph.combine import combine
from slu.graph.settings import InputSettings
from slu.graph.tuning import tune_weights
from slu.graph.wordgraph import WordGraph
from slu.kaldi.nbest import Hypothesis

SENTENCE = st.lists(st.sampled_from("abcd"), max_size=6).map(tuple)


def listed(*texts, pronouncer=None, **settings):
    hypotheses = [
        Hypothesis(text) if isinstance(text, str) else Hypothesis(*text) for text in texts
    ]
    return combine({"one": hypotheses}, InputSettings(**settings), pronouncer)


@given(st.lists(SENTENCE, min_size=1, max_size=7), st.sampled_from(["epsilon", "skip"]))
def test_every_sentence_is_a_path(sentences, inputs, gaps):
    graph = listed(*((" ".join(words), -99.0 * n) for n, words in enumerate(inputs)), gaps=gaps)
    found = sentences(graph)
    assert set(inputs) <= set(found)
    assert sum(found.values()) == pytest.approx(1)


@given(SENTENCE, SENTENCE)
def test_two_sentences_align_at_their_edit_distance(one, other):
    labels = np.array([" abcd".index(word) for word in one + other], np.int32)
    first = np.array([0, len(one), len(labels)], np.int32)
    column, width = align(labels, first, 1 - np.eye(5))
    rows = np.zeros((2, width))
    for row, (start, end) in zip(rows, pairwise(first), strict=True):
        row[column[start:end]] = labels[start:end]
    assert (rows[0] != rows[1]).sum() == Levenshtein.distance(one, other)


def test_the_guide_tree_joins_the_nearest_on_average():
    places = np.array([0, 10, 1, 4.8, 8.5])
    assert guide_tree(abs(places[:, None] - places)).tolist() == [[0, 2], [1, 4], [0, 3], [0, 1]]


@pytest.mark.parametrize("gaps", ["epsilon", "skip"])
def test_recovers_a_sentence_that_is_in_no_hypothesis(gaps):
    graph = listed(
        "me puede decir horarios de trenes alicante",
        "puede decir horarios de trenes a alicante",
        "me puede decir hola trenes a alicante",
        weighting="counts",
        gaps=gaps,
    )
    assert " ".join(graph.best()) == "me puede decir horarios de trenes a alicante"


def test_votes(sentences):
    def shares(*texts, **settings):
        return {"".join(words): p for words, p in sentences(listed(*texts, **settings)).items()}

    assert shares("a", "b", "a", weighting="counts") == pytest.approx({"a": 2 / 3, "b": 1 / 3})
    assert shares("a", "b") == pytest.approx({"a": 2 / 3, "b": 1 / 3})
    low = ("a", -10_000.0), ("b", -10_000 - math.log(4)), ("b", -10_000 - math.log(4))
    assert shares(*low) == pytest.approx({"a": 2 / 3, "b": 1 / 3})
    assert shares(*low, score_scale=0.5) == pytest.approx({"a": 0.5, "b": 0.5})
    assert shares(*low, nbest=1) == {"a": 1}
    assert shares(("a", -math.inf), ("b", -math.inf)) == shares("a", "b")


def test_sources_are_weighed_and_silent_ones_abstain(sentences):
    evidence = {
        "x": [Hypothesis("去 KFC")],
        "y": [Hypothesis("到ｋｆｃ")],
        "none": [],
        "empty": [Hypothesis("")],
        "lattice": WordGraph.from_tokens([]),
    }
    graph = combine(evidence, InputSettings(weights={"y": 3}), None)
    assert sentences(graph) == pytest.approx({("去", "kfc"): 0.25, ("到", "kfc"): 0.75})
    assert combine({}, InputSettings(), None).nbest(2) == [((), 1.0)]


def test_rover_keeps_each_majority():
    graph = listed("a x c", "a b c d", "y b c", weighting="counts", rover=True)
    assert graph.nbest(5) == [(("a", "b", "c"), 1.0)]


def test_sound_decides_which_words_are_rivals(sentences):
    def paths(sound):
        return sentences(listed("cheap food", "sheep", sound=sound, pronouncer=Pronouncer("en")))

    assert ("sheep", "food") in paths(0.5)
    assert ("sheep", "food") not in paths(0)


def test_lattices_are_retokenised_and_combine_with_lists(sentences):
    words = [["北京", "南京", "东京", "X-Ray"], ["<s>", "站", "了"], ["12", "吧"]]
    arcs = [(i, i + 1, word, -n) for i, each in enumerate(words) for n, word in enumerate(each)]
    lattice, pronouncer = WordGraph.from_arcs(arcs, 0, 3), Pronouncer("zh")
    alone = sentences(combine({"l": lattice}, InputSettings(), pronouncer))
    assert len(alone) == 24
    assert {("x", "ray", "站", "吧"), tuple("北京了十二")} <= set(alone)
    both = sentences(
        combine({"l": lattice, "t": [Hypothesis("西京站吧")]}, InputSettings(), pronouncer)
    )
    assert {*alone, tuple("西京站吧"), tuple("西京站十二")} <= set(both)
    assert sum(both.values()) == pytest.approx(1)


def test_tuning_trusts_the_better_source():
    texts = {f"u{n}": "a b" for n in range(4)}
    sources = {
        "poor": {key: [Hypothesis("a x")] for key in texts},
        "good": {key: [Hypothesis("a b")] for key in texts},
    }
    weights = tune_weights(texts, sources, InputSettings(), Pronouncer("en")).weights
    assert weights["good"] > weights["poor"]


def test_limits_are_named():
    with pytest.raises(InputError, match="limit is 1000"):
        listed("a " * 1001)
    with pytest.raises(InputError, match="Set nbest"):
        listed(*(f"w{n}" for n in range(1001)))


def test_unaligned_hypotheses_are_never_mixed():
    evidence = {"a": [Hypothesis("red fox runs"), Hypothesis("grey fox sleeps")]}
    assert len(combine(evidence, InputSettings(), None).nbest(9)) == 4
    assert combine(evidence, InputSettings(align=False), None).nbest(9) == [
        (("red", "fox", "runs"), pytest.approx(2 / 3)),
        (("grey", "fox", "sleeps"), pytest.approx(1 / 3)),
    ]
