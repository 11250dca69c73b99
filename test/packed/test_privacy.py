"""Secrets that one utterance had are searched for in every file of a packed model."""

import json
import random
import sys
import tomllib
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import slu
from slu.asr import bias_training
from slu.asr.bias import Bias
from slu.concepts.automata import UNKNOWN, Automata
from slu.concepts.counting import Sample, count
from slu.concepts.counts import Counts
from slu.concepts.training import example
from slu.corpora.datadir import Turn, write_turns
from slu.domain.elimination import Domain
from slu.domain.items import Item, parse_items
from slu.domain.ontology import Ontology, Slot
from slu.domain.privacy import drafted_slots, shared, without_private_values
from slu.kaldi.nbest import Hypothesis

CITIES, NAMES = ["oslo", "rome", "paris", "berlin"], ["ann", "bob", "carla", "dev"]
SECRETS = [
    ("call zyxwvut now", "inform(name=zyxwvut)"),
    ("call quorble mimsy please", "inform(name=quorble mimsy)"),
    ("my pin is frabjous go to oslo", "inform(city=oslo)"),
    # Every word of these is common.
    ("please please rome go", "inform(city=rome)"),
    ("call bob ann", "inform(name=bob ann)"),
    # This value is the user's, in an ontology of their own.
    ("call ulrike", "inform(name=ulrike)"),
]
WORDS = ["zyxwvut", "xwv", "quorble", "mimsy", "frabjous", "abjo"]
PAIRS = [("please", "rome"), ("rome", "go"), ("bob", "ann")]
ONTOLOGY = Ontology(
    "en", ["inform"], {"city": Slot((*CITIES,)), "name": Slot(("ann", "ulrike"), open=True)}
)
SYSTEMS = ["rule", "crf_lf_ee", "concepts", "linker"]


def sentences(size):
    rng = random.Random(size)
    for _ in range(size):
        city, name, end = rng.choice(CITIES), rng.choice(NAMES), rng.choice(["", " now", " please"])
        yield rng.choice(
            [
                (f"go to {city}{end}", f"inform(city={city})"),
                (f"call {name}{end}", f"inform(name={name})"),
            ]
        )


def write_corpus(folder, sources):
    """Each source's n-best list holds the transcript and a near copy of it."""
    for name, rows in {
        "train": [*SECRETS, *sentences(150)],
        "valid": sentences(20),
        "dev": sentences(10),
    }.items():
        turns = []
        for number, (text, items) in enumerate(rows):
            key, nbest = f"{name}{number:03}", [Hypothesis(text, 0), Hypothesis(f"uh {text}", -1)]
            hyps = dict.fromkeys(sources, nbest)
            turns.append(Turn(key, key, text, parse_items(items), hyps=hyps))
        write_turns(folder / name, turns)


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=pytest.mark.slow) for name in ("drafted", "own")],
)
def packed(request, fresh, tmp_path_factory):
    """Each kind's packed model: from three recognisers, or from simulated errors."""
    top = tmp_path_factory.mktemp("hidden_place")
    recipe, is_drafted = fresh(top / "recipe"), request.param == "drafted"
    write_corpus(top / "corpus", ["a", "b", "c"] if is_drafted else [])
    if not is_drafted:
        ONTOLOGY.save(top / "corpus/lang")
    (top / "vectors.txt").write_text("go" + " 0.5 -0.5" * 12 + "\n")
    copies = ["transcript", *(["a", "b", "c"] if is_drafted else ["simulated"])]
    defaults = {kind: {"train_on": copies, "epochs": 2} for kind in ("tagger", "linker")}
    defaults["concepts"] = {"train_on": copies, "tune": False}
    defaults["tagger" if is_drafted else "linker"]["embeddings"] = str(top / "vectors.txt")
    (top / "more.yaml").write_text(json.dumps({"defaults": defaults}))
    options = ["--corpus", top / "corpus", "--config", top / "more.yaml", "--nj", 1]
    for system in SYSTEMS:
        recipe.run(*options, "--systems", system)
        (recipe.exp / "model").rename(top / system)
    return top, is_drafted


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_packed_model_holds_no_secret_and_no_path(packed, system):
    top, is_drafted = packed
    held = b"\n".join(path.read_bytes() for path in (top / system).rglob("*.*") if path.is_file())
    phrases = [" ".join(pair) for pair in PAIRS]
    secrets = [*WORDS, *phrases, "hidden_place"]
    assert [each for each in secrets if each.encode() in held and len(each) > 3] == []
    assert (b"ulrike" in held) != is_drafted
    assert b"carla" in held
    (item,) = slu.load(top / system).parse("go to rome now")["items"]
    assert (item["slot"], item["value"]) == ("city", "rome")


@pytest.mark.parametrize("system", ["concepts", "linker"])
def test_concept_bigrams_hold_only_shared_pairs(packed, system):
    counts = Counts.load(packed[0] / system)
    words = list(counts.words)
    pairs = {(words[a], words[b]) for _, _, a, b, _ in counts.bigrams if min(a, b) >= 0}
    assert ("go", "to") in pairs
    assert pairs.isdisjoint(PAIRS)
    assert words == sorted(words)


def test_every_vocabulary_is_sorted_and_holds_no_part_of_a_secret(packed):
    top, lists = packed[0], []
    for path in [top / "crf_lf_ee/network1", *top.glob("linker/network*")]:
        vocabulary = json.loads((path / "vocabulary.json").read_text())
        lists += [vocabulary["tokens"], vocabulary["subwords"]]
    lists += json.loads((top / "linker/ngrams.json").read_text())
    lists += [
        list(json.loads((top / n).read_text())) for n in ("linker/memory.json", "rule/values.json")
    ]
    assert len(lists) == 8
    for names in lists:
        assert names == sorted(names) != []
        assert set(names).isdisjoint(WORDS)


def test_parsing_imports_nothing_that_trains(packed, root, shell):
    contracts = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["importlinter"]
    (contract,) = (each for each in contracts["contracts"] if "that trains" in each["name"])
    script = "import slu, sys; [slu.load(m).parse('go') for m in sys.argv[1:]]; print(*sys.modules)"
    done = shell(sys.executable, "-c", script, *(packed[0] / name for name in SYSTEMS))
    modules = set(done.stdout.split())
    assert "slu.linking.trees" in modules
    assert modules.isdisjoint([*contract["forbidden_modules"], "slu.experiment"])


def test_the_class_trigram_holds_no_secret_and_scores_alike_once_packed(tmp_path):
    labelled = [(text, parse_items(items)) for text, items in [*SECRETS, *sentences(60)]]
    labels = [items for _, items in labelled]
    drafted = Ontology.draft("en", (item for items in labels for item in items))
    bias_training.train(tmp_path, labelled, drafted, drafted_slots(drafted, labels))
    (held,) = (path.read_text() for path in tmp_path.iterdir())
    assert '"go", "to"' in held
    assert [
        each for each in [*WORDS, "ulrike", "bob ann", '"please", "please"'] if each in held
    ] == []
    ontologies = drafted, without_private_values(drafted, labels)
    in_recipe, in_model = (Bias.load(tmp_path, each) for each in ontologies)
    for text, _ in labelled:
        assert in_recipe(text, True) == in_model(text, True)
    assert in_model("go to rome", True) > in_model("rome to go", True)


def test_only_a_drafted_slot_loses_values():
    labels = [parse_items(f"inform(a={value}); inform(b={value})") for value in "xxy"]
    slots = {"a": Slot(("x", "y"), open=True), "b": Slot(("x", "y", "z"), open=True)}
    kept = without_private_values(Ontology("en", slots=slots), labels).slots
    assert (kept["a"].values, kept["b"]) == (("x",), slots["b"])
    closed = Ontology("en", slots={"a": Slot(("x", "y"))})
    assert without_private_values(closed, labels) == closed


@given(st.lists(st.tuples(st.integers(0, 3), st.lists(st.integers(0, 5)))))
def test_copies_of_an_utterance_count_once(copies):
    owners = Counter(entry for _, entry in {(key, e) for key, each in copies for e in each})
    assert shared(copies) == {entry for entry, number in owners.items() if number > 1}


@given(
    st.lists(st.lists(st.sampled_from("abcdefgh"), min_size=1, max_size=5), min_size=1, max_size=6)
)
def test_pruned_concept_bigrams_lose_no_probability(texts):
    """After any word, a part ends, or goes on with a known word or one of 1,002 unknown ones."""
    examples = [
        example(" ".join(text), [Item("inform", "x", text[0])], None, "en") for text in texts
    ]
    domain = Domain(Ontology("en", slots={"x": Slot(open=True)}))
    models = Automata(count([Sample(each, {each.words: 1}) for each in examples], domain)).words
    words = np.ones(len(models.unigram))
    words[UNKNOWN] = 1002
    total = models.ending + models.backoff * (words @ models.unigram)
    history = np.repeat(np.arange(len(words)), np.diff(models.first))
    np.add.at(total, (history, models.part), models.gain)
    assert total[:, :-1] == pytest.approx(1)
