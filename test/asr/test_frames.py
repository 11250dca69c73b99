"""The frame-by-frame search, and what the bias may do to a text."""

import math
import random
from itertools import groupby, product

import numpy as np
import pytest
from scipy.special import log_softmax

from slu.asr import frames, source
from slu.asr.automaton import BETWEEN, Reached, step
from slu.asr.bias import Bias
from slu.asr.bias_training import train
from slu.asr.extraction import Extractor
from slu.asr.gaps import gap_bytes
from slu.asr.pretrained import Layout, PretrainedRecogniser
from slu.asr.recogniser import Encoded
from slu.asr.settings import SourceSettings
from slu.domain.items import Item
from slu.domain.ontology import Ontology, Slot

PLACES = ("ab", "ab ba", "b", "bab")
LETTERS = "_ abcdefghijklmnopqrstuvwxyz"


@pytest.fixture(scope="module")
def bias(tmp_path_factory):
    ontology, rng = Ontology("en", slots={"x": Slot(PLACES)}), random.Random(0)
    frames = ["a {}", "aa {} a", "{}", "a aa {} b"]
    said = [(rng.choice(frames).format(v), [Item("inform", "x", v)]) for v in PLACES[:3] * 6]
    train(folder := tmp_path_factory.mktemp("bias"), said, ontology)
    return Bias.load(folder, ontology)


def path_scores(bias, text):
    """The score of every path of the automaton that spells a text."""
    model = bias.automaton()
    out, reached = Reached.room(model), [((model.start, 0, 0, BETWEEN), 0.0)]
    for byte in "".join(f"{word} " for word in text.split()).encode():
        reached = [
            (tuple(out.states[k].tolist()), score + out.scores[k])
            for state, score in reached
            for k in range(step(model, state, byte, True, out))
        ]
    return [score + model.ending[state[0]] for state, score in reached if state[3] == BETWEEN]


@pytest.mark.parametrize("own", [(), (("x", ("bb a", "b")),)])
def test_the_automatons_paths_sum_to_the_trigrams_probability(bias, own):
    rng, bias = random.Random(0), bias.using(own)
    for _ in range(40):
        text = " ".join(rng.choices(["a", "aa", "ab", "b", "ba", "bb", "c"], k=rng.randint(0, 4)))
        assert np.logaddexp.reduce(path_scores(bias, text)) == pytest.approx(bias(text, True))


@pytest.mark.parametrize("seed", range(6))
def test_the_search_finds_the_best_of_all_alignments(bias, seed):
    spellings = [b"", b" a", b"b", b"a", b" b"]
    log_probs = log_softmax(np.random.default_rng(seed).random((4, 5)) * 3, axis=1)

    def score(path):
        text = b"".join(spellings[unit] for unit, _ in groupby(path)).decode()
        return log_probs[range(4), path].sum() + 0.5 * max(path_scores(bias, text))

    search = frames.FrameSearch(spellings, 0, 100)
    text, acoustic, _ = next(search.run(log_probs, bias.automaton(), 0.5, 0))
    best = max(map(score, product(range(5), repeat=4)))
    assert acoustic + 0.5 * max(path_scores(bias, text)) == pytest.approx(best)


@pytest.fixture
def hear(tmp_path, monkeypatch):
    """Recognise what sounds like one text, and `doubt` nats less like another, or like nothing."""
    slots = {"who": Slot(("ann", "bob", "carol")), "wait": Slot(type="duration")}
    ontology = Ontology("en", slots=slots)
    said = [(f"call {name}", [Item("inform", "who", name)]) for name in ("ann", "bob")]
    said += [("wait twenty minutes", [Item("inform", "wait", "1200")])]
    train(tmp_path, said * 30, ontology)
    layout = Layout(16000, 1, ["", *LETTERS[1:], ""], len(LETTERS), Extractor("samples"))
    monkeypatch.setattr(source, "load_recogniser", lambda *_: PretrainedRecogniser(layout, {}))

    def hear(text, also="", doubt=3, lists=(), **weights):
        logits = np.full((2 * len(text), len(LETTERS) + 1), -25.0)
        logits[1::2, 0] = 0
        for frame, (first, second) in enumerate(zip(text, also or "_" * len(text), strict=True)):
            logits[2 * frame, LETTERS.index(second)] = -doubt
            logits[2 * frame, LETTERS.index(first)] = 0
        settings = SourceSettings("", bias_weight=1, **weights)
        tuned = source.Tuned(settings, settings.first_choice())
        own = source.Source(source.Parts(tmp_path, bias=tmp_path), tuned, ontology)
        encoded = Encoded(logits, len(logits), log_softmax(logits, axis=1))
        return own.search([encoded], lists=lists)[0].text

    return hear


def test_a_near_miss_becomes_the_domains_words(hear):
    assert hear("coll karol", "call carol") == "call carol"
    assert hear("where is the station", doubt=6) == "where is the station"


def test_a_typed_phrase_that_no_sentence_had_is_kept_whole(hear):
    text = "wait two hours and twenty minutes"
    assert hear(text, doubt=1.2) == text
    assert hear(text.replace("hours", "ourss"), text) == text


def test_unexpected_words_are_not_deleted(hear):
    text = "call my dentist bob"
    assert hear(text, doubt=1.5, gap_weight=0) == "call bob"
    assert hear(text, doubt=1.5) == text


def test_a_requests_list_biases_that_request_alone(hear):
    pair = "call deenah", "call dienna"
    assert hear(*pair, lists=(("who", ("Dienna", "Eve")),)) == pair[1]
    assert hear(*pair) == pair[0]
    assert hear("call karol", "call carol", 6, lists=(("who", ("Eve",)),)) == "call karol"


@pytest.mark.parametrize(
    ("plain", "biased", "gap"),
    [
        ("two hours and ten minutes", "ten minutes", 35),
        ("a timer", "a timer please", 7),
        ("a single shop", "a single shot", 0),
        ("ice smoker", "iced mocha", 0),
    ],
)
def test_gaps(plain, biased, gap):
    assert math.isclose(gap_bytes(plain, biased), gap)
