import math
from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest
from scipy.special import log_softmax

from slu.asr.bias import Bias
from slu.asr.bias_training import train
from slu.asr.ctc import CtcScorer
from slu.asr.search import Limit, Search
from slu.domain.items import Item
from slu.domain.ontology import Ontology, Slot

LETTERS = "_ abcdefghijklmnopqrstuvwxyz北京背景去"


@pytest.mark.parametrize("seed", range(8))
def test_ctc_search_equals_a_sum_over_all_alignments(seed):
    log_probs = log_softmax(np.random.default_rng(seed).normal(0, 1.5, (6, 3)), axis=1)
    exact = defaultdict(float)
    for path in product(range(3), repeat=6):
        text = "".join("_ab"[unit] for unit, _ in groupby(path) if unit)
        exact[text] += math.exp(log_probs[range(6), path].sum())
    scorer = CtcScorer(np.pad(log_probs, [(0, 0), (0, 1)]), 0, 3)
    found = Search([b"", b"a", b"b", b""], 3, 100, 5, str).run(
        {"ctc": scorer}, {"ctc": 1}, Limit(6)
    )
    assert [each.text for each in found] == sorted(exact, key=exact.get, reverse=True)[:5]
    assert [math.exp(each.score) for each in found] == pytest.approx([exact[e.text] for e in found])


def decode(heard, also, bias):
    """Search a recording that sounds like `heard`, and nearly as much like `also`."""
    logits = np.full((2 * len(heard), len(LETTERS)), -9.0)
    logits[1::2, 0] = 0
    for frame, (first, second) in enumerate(zip(heard, also, strict=True)):
        logits[2 * frame, LETTERS.index(second)] = -1
        logits[2 * frame, LETTERS.index(first)] = 0
    scorer = CtcScorer(np.pad(log_softmax(logits, axis=1), [(0, 0), (0, 1)]), 0, len(LETTERS))
    spellings = [b"", *(letter.encode() for letter in LETTERS[1:]), b""]
    search = Search(spellings, len(LETTERS), 8, 8, lambda text: " ".join(text.split()), bias)
    found = search.run({"ctc": scorer}, {"ctc": 1, "bias": 0.7}, Limit(len(logits)))
    assert len({each.text for each in found}) == len(found)
    return found[0].text


def bias_for(directory, language, values, frame):
    ontology = Ontology(language, slots={"x": Slot(tuple(values))})
    said = [(frame.format(value), [Item("inform", "x", value)]) for value in values[:3]] * 5
    train(directory, said, ontology)
    return Bias.load(directory, ontology)


@pytest.mark.parametrize("others", [0, 50_000])
def test_bias_finds_a_value_that_no_sentence_had(tmp_path, others):
    rng = np.random.default_rng(0)
    rivals = ["".join(row) for row in rng.choice(list(LETTERS[2:28]), (others, 9))]
    values = ["tea", "latte", "drip coffee", "iced mocha", *rivals]
    bias = bias_for(tmp_path, "en", values, "one {} please")
    pair = "one ised moxha please", "one iced mocha please"
    assert decode(*pair, None) == pair[0]
    assert decode(*pair, bias) == pair[1]
    assert decode("where is bob", "where is bob", bias) == "where is bob"


def test_bias_in_chinese(tmp_path):
    bias = bias_for(tmp_path, "zh", ["上海", "南京", "天津", "北京"], "去{}")
    assert decode("去背景", "去北京", bias) == "去北京"


def test_bias_ignores_how_a_text_is_written(tmp_path):
    bias = bias_for(tmp_path, "en", ["twelve ounce", "small", "large"], "a {} tea")
    assert bias(" A 12-ounce tea.", True) == bias("a twelve ounce tea", True)
    assert bias("a twelve tea", True) < bias("a twelve ounce tea", True) - 5
    assert math.isfinite(bias("tea " * 900 + "x" * 900, True))
