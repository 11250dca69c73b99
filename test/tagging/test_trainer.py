import dataclasses
import json
import random

import numpy as np
import pytest
from msgspec.structs import replace

from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.ontology import Ontology, Slot
from slu.domain.tags import Span
from slu.errors import InputError
from slu.graph.utterance import Utterance
from slu.graph.wordgraph import WordGraph
from slu.tagging import bilm
from slu.tagging.examples import hypothesis_spans
from slu.tagging.features import lexicon_features
from slu.tagging.settings import EmbeddingSettings, TaggerSettings
from slu.tagging.system import DEFAULTS, TaggedPath, TaggerSystem, Vote
from slu.tagging.tagger import Tagger
from slu.tagging.trainer import train
from slu.tagging.word2vec import read_vectors

SMALL = TaggerSettings(embedding_size=24, hidden=24, epochs=5, learning_rate=0.02, batch_size=16)


@pytest.mark.parametrize("decoder", ["softmax", "crf", "focus"])
def test_each_decoder_learns_spans_and_classes(training, tmp_path, decoder, device):
    settings = replace(SMALL, decoder=decoder, lexicon_features=True, error_elimination=True)
    train(settings, dataclasses.replace(training, device=device), tmp_path / "network1")
    system = TaggerSystem(settings, training.domain, tmp_path, "cpu")
    utterances = list(training.utterances("transcript", "dev"))
    parses = system.understand(utterances, {})
    expected = training.data("dev").semantic
    right = sum(
        set(r.items) == set(expected[u.key]) for u, r in zip(utterances, parses, strict=True)
    )
    assert right >= 38
    system = TaggerSystem(settings, training.domain, tmp_path, device)
    assert [system.understand([each], {})[0].items for each in utterances] == [
        r.items for r in parses
    ]
    assert system.understand([Utterance("u", WordGraph.from_tokens([]))], {})[0].items == []


def test_an_unlikely_rival_path_does_not_take_a_value_away(training, tmp_path):
    train(replace(SMALL, epochs=1), training, tmp_path / "network1")
    system = TaggerSystem(SMALL, training.domain, tmp_path, "cpu")
    thai = Item("inform", "food", "thai")

    def kept(share):
        top = TaggedPath(share, "thai", [], [], [Vote(thai, "thai", 0.3)])
        rival = TaggedPath(1 - share, "tie", [], [], [])
        return [scored.item for scored in system.decide([top, rival], DEFAULTS)]

    assert kept(0.99) == [thai]
    assert kept(0.6) == []


@pytest.mark.parametrize("decoder", ["crf", "focus"])
def test_a_resumed_training_equals_an_unbroken_one(training, tmp_path, decoder, device):
    def weights(name, *budgets, seed=1):
        for epochs in budgets:
            settings = replace(SMALL, decoder=decoder, epochs=epochs, substitution=0.5)
            seeded = dataclasses.replace(training, seed=seed, device=device)
            train(settings, seeded, tmp_path / name)
        return (tmp_path / name / "weights.safetensors").read_bytes()

    assert weights("whole", 3) == weights("resumed", 1, 3) != weights("other", 3, seed=2)


def test_a_training_goes_on_where_another_device_left_it(training, tmp_path, device):
    for epochs, place in enumerate([device, "cpu", device], 1):
        train(replace(SMALL, epochs=epochs), dataclasses.replace(training, device=place), tmp_path)
    first, second, third = json.loads((tmp_path / "curve.json").read_text())
    assert first["train_loss"] > second["train_loss"] > third["train_loss"]


def test_training_stops_when_valid_no_longer_improves(training, tmp_path):
    train(replace(SMALL, epochs=60, patience=1, learning_rate=0.3), training, tmp_path / "network1")
    scores = [
        point["score"] for point in json.loads((tmp_path / "network1/curve.json").read_text())
    ]
    assert len(scores) == scores.index(max(scores)) + 2 < 60


def test_lexicon_features_mark_the_ngrams_that_start_at_each_token():
    slots = {"a": Slot(("new york city",)), "b": Slot(("york",))}
    words = [("to", "new", "york", "city")]
    assert lexicon_features(Domain(Ontology("en", slots=slots)), ["a", "b"], words).tolist() == [
        [0, 0, 0, 0, 0, 0],
        [1, 1, 1, 0, 0, 0],
        [1, 1, 0, 1, 0, 0],
        [1, 0, 0, 0, 0, 0],
    ]


@pytest.mark.parametrize("seed", range(5))
def test_lexicon_features_of_short_long_and_own_lists_equal_brute_force(seed, monkeypatch):
    monkeypatch.setattr("slu.domain.ngrams._MOST_COPIED", 8)
    rng = random.Random(seed)

    def values():
        said = (rng.choices("bcdfg", k=rng.randint(1, 3)) for _ in range(rng.randint(1, 6)))
        return tuple(dict.fromkeys(map(" ".join, said)))

    lists, words = {name: values() for name in "pqrstu"}, tuple(rng.choices("bcdfg", k=30))
    domain = Domain(Ontology("en", slots={name: Slot(each) for name, each in lists.items()}))
    for own in ({}, {"q": values()}, {"q": values()}, {}):
        expected = [
            [
                start + n <= len(words)
                and any(" ".join(words[start : start + n]) in value for value in each)
                for each in (lists | own).values()
                for n in (1, 2, 3)
            ]
            for start in range(len(words))
        ]
        with domain.using(own, words):
            assert lexicon_features(domain, list(lists), [words]).tolist() == expected


@pytest.mark.parametrize(
    ("heard", "expected"),
    [("uh some tie food", [(2, 3)]), ("some elephant food", []), ("thai", [(0, 1)])],
)
def test_spans_follow_a_value_into_a_hypothesis_that_sounds_like_it(heard, expected):
    span = Span(1, 2, Item("inform", "food", "thai"))
    found = hypothesis_spans(
        [span], ["some", "thai", "food"], heard.split(), Domain(Ontology("en"))
    )
    assert [each[:2] for each in found] == expected


def test_the_language_model_puts_words_of_like_use_together(tmp_path, device):
    groups = {"eat": ["rice", "soup", "fish"], "visit": ["rome", "oslo", "paris"]}
    lines = [
        [f"w{n}", verb, word, verb] for verb in groups for word in groups[verb] for n in range(30)
    ]
    settings = EmbeddingSettings(hidden=16, epochs=10, batch_size=8, learning_rate=0.02)
    bilm.train(settings, 16, lines, tmp_path, device)
    vectors = read_vectors(tmp_path / bilm.FILE, 16)
    rice, soup, rome = (vectors[word] for word in ("rice", "soup", "rome"))
    assert np.linalg.norm(rice - soup) < np.linalg.norm(rice - rome) / 2


def test_word2vec_files_start_the_embeddings_and_add_unseen_words(training, write, tmp_path):
    rows = {"Unseen": np.arange(24, dtype="<f4"), "go": np.ones(24, "<f4")}
    text = write(
        "v.txt", "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows.items())
    )
    binary = write(
        "v.bin",
        b"2 24\n" + b"".join(f"{w} ".encode() + row.tobytes() + b"\n" for w, row in rows.items()),
    )
    vectors = read_vectors(text, 24)
    np.testing.assert_equal(read_vectors(binary, 24), vectors)
    with pytest.raises(InputError, match="Set embedding_size"):
        read_vectors(text, 100)
    train(
        replace(SMALL, epochs=1, learning_rate=1e-9, embeddings=str(text)),
        training,
        tmp_path / "network1",
    )
    tagger = Tagger.load(tmp_path / "network1", training.domain)
    table = tagger.network.encoder.inputs.tokens.weight.detach()
    for word, vector in vectors.items():
        np.testing.assert_allclose(table[tagger.featuriser.token_ids[word]], vector, atol=1e-5)
