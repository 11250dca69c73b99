"""The kernels against a definition that lists every path and every way to read it."""

import math
import random
from collections import defaultdict
from functools import cache

import numpy as np
import pytest

from slu.concepts import model as model_module
from slu.concepts.automata import START, UNKNOWN
from slu.concepts.decoder import LEAST_POSTERIOR, Decoder
from slu.concepts.graph_of_concepts import best_path, graph_of_concepts
from slu.concepts.segments import CLASS, FILLER
from slu.concepts.settings import Scales
from slu.domain.items import parse_items
from slu.graph.wordgraph import WordGraph

WORDS = ["", "", "north", "indian", "thai", "food", "sea", "yes", "phone", "for", "zebra"]


def rng(models, part, earlier, word):
    for pair in range(models.first[earlier], models.first[earlier + 1]):
        if (models.word[pair], models.part[pair]) == (word, part):
            return models.seen[pair]
    return models.backoff[earlier, part] * models.unigram[word, part]


def define(decoder, context):
    """A function from a sentence to the best and the summed probability of each meaning."""
    model, scales, automata = decoder.model, decoder.scales, decoder.automata
    transitions, classes = decoder.transitions(context), model.classes
    letters, first = (
        "".join(map(chr, classes.packed.forms.keys.letters)),
        classes.packed.forms.keys.first,
    )

    @cache
    def emissions(part, words):
        rows = [automata.vocabulary.get(word, UNKNOWN) for word in words]
        steps = zip([START, *rows], rows, strict=False)
        p = math.prod(rng(automata.words, part, *pair) for pair in steps)
        p = (p * automata.words.ending[rows[-1], part]) ** scales.word_scale
        p *= model.unlisted[part] ** scales.value_scale * math.exp(
            -scales.word_penalty * len(words)
        )
        concept = automata.concept_of(part)
        is_core = automata.parts[part][1] == 1 and concept != FILLER
        found = [(((concept, words if concept.value == CLASS else None),) if is_core else (), p)]
        for form, slot in enumerate(classes.packed.forms.slot):
            spelt = letters[first[form] : first[form + 1]] == "".join(words)
            if spelt and slot == model.part_slot[part]:
                score = scales.value_scale * classes.packed.forms.score[form] - scales.word_penalty
                found.append((((concept, classes.packed.values[form]),), math.exp(score)))
        return found

    @cache
    def read(words, earlier):
        if not words:
            return {(): (transitions[earlier, automata.end],) * 2}
        found = defaultdict(lambda: (0, 0))
        for size in range(1, len(words) + 1):
            for part in np.flatnonzero(transitions[earlier, :-1]).tolist():
                for meaning, p in emissions(part, words[:size]):
                    p *= transitions[earlier, part]
                    for rest, (best, total) in read(words[size:], part).items():
                        old = found[meaning + rest]
                        found[meaning + rest] = max(old[0], p * best), old[1] + p * total
        return found

    return lambda words: read(words, automata.end)


def paths(graph, node=0):
    if node == graph.nodes - 1:
        yield (), 0
    for source, target, word, weight in graph:
        if source == node:
            for rest, score in paths(graph, target):
                yield (word, *rest) if word else rest, weight + score


def random_case(system, seed):
    rng = random.Random(seed)
    last = rng.randint(0, 3)
    pairs = [(i, i + 1) for i in range(last)]
    pairs += [sorted(rng.sample(range(last + 1), 2)) for _ in range(last + 1 if last else 0)]
    words = [rng.sample(WORDS, len(pairs)), ["north", "", "indian", "thai", "yes", "food", "sea"]]
    arcs = zip(pairs, words[seed % 4 == 0], strict=False)
    graph = WordGraph.from_arcs([(*pair, word, rng.gauss(0, 1)) for pair, word in arcs], 0, last)
    scales = Scales(*(rng.uniform(0.3, 2) for _ in range(4)), *(rng.gauss(0, 1) for _ in range(4)))
    context = parse_items(rng.choice(["", "request(area)", "offer(name=x)"]))
    return Decoder(system.model, scales), system.model.prepare(graph, context)


@pytest.mark.parametrize("seed", range(25))
def test_equals_brute_force(system, seed):
    decoder, prepared = random_case(system, seed)
    read, best, total = define(decoder, prepared.context), defaultdict(float), defaultdict(float)
    for words, weight in paths(prepared.graph):
        rows = [decoder.automata.vocabulary.get(word, UNKNOWN) for word in words]
        bonus = decoder.scales.rarity_bonus * decoder.automata.rarity[rows].sum()
        weight = math.exp(decoder.scales.graph_scale * weight + bonus)
        for meaning, (top, summed) in read(words).items():
            best[meaning] = max(best[meaning], weight * top)
            total[meaning] += weight * summed
    ranked = np.log(sorted(best.values(), reverse=True)[:6])

    (found,) = decoder.best_paths(prepared)
    assert found.score == pytest.approx(ranked[0])
    meant = tuple(
        (each.concept, each.value or each.core if each.concept.value == CLASS else None)
        for each in found.segments
        if each.concept != FILLER
    )
    assert math.log(best[meant]) == pytest.approx(ranked[0])
    assert tuple(w for each in found.segments for w in each.words) in dict(paths(prepared.graph))
    assert [each.score for each in decoder.best_paths(prepared, 6)] == pytest.approx(ranked)

    score, arcs = best_path(decoder, prepared, graph_of_concepts(decoder, prepared))
    assert score == pytest.approx(ranked[0])
    assert [arc.segment for arc in arcs] == found.segments

    expected, given, whole = defaultdict(float), defaultdict(float), sum(total.values())
    for meaning, p in total.items():
        for concept, value in meaning:
            expected[concept, value] += p / whole
    for concept, value, said, posterior in decoder.candidates(prepared, found):
        if concept.value == CLASS and value is None:
            assert 0 < posterior <= expected[concept, said] + 1e-9
        else:
            given[concept, value] += posterior
    for key, p in expected.items():
        if not isinstance(key[1], tuple):
            assert given[key] == pytest.approx(p, abs=2 * LEAST_POSTERIOR)


def test_the_automata_are_distributions(system):
    automata = system.model.automata
    models, size = automata.words, len(automata.words.unigram)
    for part in range(automata.end):
        for earlier in range(size):
            known = sum(rng(models, part, earlier, word) for word in range(UNKNOWN + 1, size))
            unknown = rng(models, part, earlier, UNKNOWN)
            total = known + 1002 * unknown + models.ending[earlier, part]
            assert unknown > 0
            assert total == pytest.approx(1)
    keys = automata.known(["", "request", "request(area)"])
    assert len(keys) == 3
    assert automata.transitions(keys, Scales()).sum(1) == pytest.approx(1)


def test_a_long_utterance_does_not_underflow(system):
    decoder = system.decoder({})
    prepared = system.model.prepare(WordGraph.from_tokens(["zebra"] * 997 + ["um", "thai", "food"]))
    (best,) = decoder.best_paths(prepared)
    assert -20_000 < best.score < -1000
    assert any(
        each.value == "thai" and each.posterior > 0.5 for each in decoder.candidates(prepared, best)
    )


def test_a_graph_past_the_limit_is_pruned(system, monkeypatch):
    words = ["", "yes", "thai", "food"]
    graph = WordGraph.from_arcs(
        [(i, i + 1, word, -5.0 * (n != i % 4)) for i in range(20) for n, word in enumerate(words)],
        0,
        20,
    )
    monkeypatch.setattr(model_module, "MAX_STATES", 50 * len(system.model.meanings))
    prepared = system.model.prepare(graph)
    assert len(prepared.layout.history) <= 50
    assert prepared.graph.best() == ("yes", "thai", "food") * 5


def test_equals_openfst(system, root, monkeypatch):
    pytest.importorskip("pywrapfst")
    monkeypatch.syspath_prepend(root)
    from bench.openfst_decode import decode
    from bench.openfst_model import acceptor, lexical_model, whole_model

    labels = {word: label for label, word in enumerate(WORDS[2:], 1)}
    for seed in range(10):
        decoder, prepared = random_case(system, seed)
        model = whole_model(lexical_model(decoder, labels), decoder, prepared.context)
        score, _ = decode(acceptor(decoder, prepared, labels), model)
        assert decoder.best_paths(prepared)[0].score == pytest.approx(score, abs=1e-3)
