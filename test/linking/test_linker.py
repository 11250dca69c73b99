import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.text import tokens
from slu.graph.combine import combine
from slu.graph.settings import InputSettings
from slu.graph.utterance import Utterance
from slu.graph.wordgraph import WordGraph
from slu.kaldi.nbest import Hypothesis
from slu.linking.decision import fit_trees
from slu.linking.generator import GROUPS
from slu.linking.memory import NEW_VALUE
from slu.linking.settings import LinkerSettings
from slu.linking.system import LinkerSystem
from slu.tagging.trainer import train

SETTINGS = LinkerSettings(
    embedding_size=24,
    hidden=24,
    epochs=4,
    learning_rate=0.02,
    folds=2,
    train_on=("transcript", "simulated"),
)


@pytest.fixture(scope="module")
def folder(training, tmp_path_factory):
    folder = tmp_path_factory.mktemp("linker")
    parts = [folder / "all", folder / "one", folder / "two"]
    for fold, part in zip([None, (0, 2), (1, 2)], parts, strict=True):
        train(SETTINGS, training, part, fold)
    LinkerSystem.train(SETTINGS, dataclasses.replace(training, parts=parts), folder)
    return folder


@pytest.fixture(scope="module")
def linker(training, folder):
    return LinkerSystem(SETTINGS, training.domain, folder, "cpu")


def read(linker, *texts):
    graph = combine({"a": list(map(Hypothesis, texts))}, InputSettings(), linker.domain.pronouncer)
    return linker.understand([Utterance("u", graph, texts[0])], {})[0]


def test_it_understands_held_out_sentences_alone_or_together(linker, training):
    utterances, expected = (
        list(training.utterances("transcript", "dev")),
        training.data("dev").semantic,
    )
    parses = linker.understand(utterances, {})
    assert (
        sum(set(r.items) == set(expected[u.key]) for u, r in zip(utterances, parses, strict=True))
        >= 38
    )
    assert [linker.understand([each], {})[0].items for each in utterances] == [
        r.items for r in parses
    ]


def test_it_reaches_a_value_that_no_hypothesis_spells(linker):
    (scored,) = read(linker, "take me to berlyn please", "take me two burlin please").scored_items
    assert (scored.item, scored.heard) == (Item("inform", "place", "Berlin"), "berlyn")
    assert 0.4 <= scored.confidence <= 1


def test_a_candidate_under_the_threshold_is_listed_as_rejected(linker):
    utterance = Utterance("u", WordGraph.from_tokens(["take", "me", "to", "berlin"]))
    (kept,), (strict,) = (linker.understand([utterance], {"confidence": x}) for x in (0.4, 1.01))
    assert (strict.scored_items, kept.rejected) == ([], [])
    assert strict.rejected == kept.scored_items != []


def test_a_linker_packs_only_the_network_that_learnt_everything(folder):
    (packed,) = folder.glob("network*")
    weights = "weights.safetensors"
    assert (packed / weights).read_bytes() == (folder / "all" / weights).read_bytes()


def test_nothing_heard_means_nothing(linker):
    assert read(linker, "").items == read(linker, "?").items == []
    assert linker.understand([], {}) == []


def test_a_value_added_to_the_ontology_needs_no_retraining(linker, training, folder):
    ontology = training.domain.ontology
    place = ontology.slots["place"]
    grown = ontology.slots | {"place": replace(place, values=(*place.values, "Valparaiso"))}
    wider = LinkerSystem(SETTINGS, Domain(replace(ontology, slots=grown)), folder, "cpu")
    assert read(linker, "drive to valparaiso now").items == []
    assert read(wider, "drive to valparaiso now").items == [Item("inform", "place", "Valparaiso")]


@pytest.mark.parametrize("is_open", [False, True])
def test_the_trees_accept_a_new_value_though_every_right_one_in_training_was_known(is_open):
    rng, names = np.random.default_rng(0), list(GROUPS)
    right = rng.random(4000) < 0.3
    table = np.zeros((len(right), len(names)))
    table[:, names.index("span")] = np.where(right, 1, rng.integers(30, size=len(right)) / 29)
    table[:, names.index("distance")] = np.nan if is_open else 0
    table[:, names.index("item_right")] = 50 * right
    trees, _ = fit_trees(table, right, np.arange(len(right)) % 2, SETTINGS, 1)
    new = table[right][:1]
    new[0, [names.index(name) for name in NEW_VALUE]] = list(NEW_VALUE.values())
    assert trees.estimate(new)[0] > 0.5


def test_folds_keep_speakers_apart_and_simulation_is_seeded(training):
    folds, speakers = training.folds(4), training.data().speakers
    assert len({(speakers[key], fold) for key, fold in folds.items()}) == len(
        set(speakers.values())
    )
    heard = [each.text for each in training.utterances("simulated")]
    assert heard == [each.text for each in training.utterances("simulated")]
    changed = sum(
        tokens(a) != tokens(b) for a, b in zip(heard, training.data().text.values(), strict=True)
    )
    assert 60 < changed < 200
