"""A sentence that the templates generate with one meaning gets that meaning."""

import json
import random
import shutil
from collections import defaultdict
from itertools import product

import pytest

import slu
from slu.corpora import generator
from slu.domain.elimination import Domain
from slu.domain.items import Item, parse_items
from slu.domain.ontology import Ontology, Slot
from slu.domain.parse import Parse
from slu.domain.templates import Grammar, Sentence, save_grammars
from slu.domain.text import match_key, tokens
from slu.graph.utterance import Utterance
from slu.graph.wordgraph import WordGraph
from slu.kaldi.tables import read_table
from slu.packed.templates import TemplateMatcher
from slu.values.reader import resolve_label

SLOTS = {"a": ("red", "dark red", "7"), "b": ("red", "go")}
UNTOUCHED = Parse("", extra={"by": "the system"})


def answer(matcher, text, context=""):
    graph = WordGraph.from_tokens(tokens(text, matcher.domain.language))
    return matcher.correct(Utterance("u", graph, text, parse_items(context)), UNTOUCHED)


def random_part(rng):
    """Return a part of a template, and each text that it gives with its items."""
    first, second = rng.sample(["go", "dark", "now", "red", "stop"], 2)
    slot = rng.choice("ab")
    return rng.choice(
        [
            (first, [(first, [])]),
            (f"[{first} | ]", [(first, []), ("", [])]),
            (f"[{first} | {second}](act)", [(word, [Item("act")]) for word in (first, second)]),
            (f"{{{slot}}}", [(value, [Item("inform", slot, value)]) for value in SLOTS[slot]]),
        ]
    )


@pytest.mark.parametrize("seed", range(40))
def test_against_every_sentence_of_a_random_grammar(seed, tmp_path):
    rng, sentences, meanings = random.Random(seed), [], defaultdict(set)
    for _ in range(4):
        written, expansions = zip(
            *(random_part(rng) for _ in range(rng.randint(1, 3))), strict=True
        )
        sentences.append(Sentence(" ".join(written)))
        for pieces in product(*expansions):
            text = " ".join(filter(None, (words for words, _ in pieces)))
            meanings[text].add(frozenset(item for _, items in pieces for item in items))
    save_grammars(tmp_path, [Grammar(sentences)])
    domain = Domain(Ontology("en", slots={name: Slot(each) for name, each in SLOTS.items()}))
    matcher = TemplateMatcher(tmp_path, domain)
    for text, found in meanings.items():
        expected = next(iter(found)) if len(found) == 1 else set()
        assert set(answer(matcher, text).items) == expected, text
        assert answer(matcher, f"{text} other") is UNTOUCHED


@pytest.mark.parametrize("name", ["template", "navigation", "trains"])
def test_the_recipes_own_sentences(root, tmp_path, name):
    corpus = generator.read(root / "egs" / name / "domain.yaml")
    save_grammars(tmp_path, corpus.grammars)
    matcher, ambiguous = TemplateMatcher(tmp_path, Domain(corpus.ontology)), 0
    for turn in corpus.sets["valid"]:
        parse = answer(matcher, turn.text)
        expected = {resolve_label(item, corpus.ontology) for item in turn.items}
        ambiguous += parse is UNTOUCHED and bool(expected)
        assert parse is UNTOUCHED or set(parse.items) == expected, turn.text
    assert ambiguous < len(corpus.sets["valid"]) / 10


def test_a_context_chooses_between_templates(tmp_path):
    sentences = [Sentence(f"{{{slot}}}", context=f"request({slot})") for slot in SLOTS]
    save_grammars(tmp_path, [Grammar(sentences)])
    domain = Domain(Ontology("en", slots={name: Slot(each) for name, each in SLOTS.items()}))
    matcher = TemplateMatcher(tmp_path, domain)
    assert answer(matcher, "Red!") is UNTOUCHED
    (item,) = answer(matcher, "Red!", "request(b)").to_json()["items"]
    assert (item["slot"], item["value"], item["start"], item["end"]) == ("b", "red", 0, 3)


def test_generated_test_sets_share_no_sentence_with_train(root):
    corpus = generator.read(root / "egs/template/domain.yaml")
    keys = {name: {match_key(t.text, "en") for t in turns} for name, turns in corpus.sets.items()}
    assert all(len(keys[name]) > 100 for name in ("dev", "test"))
    assert keys["train"].isdisjoint(keys["dev"] | keys["test"])


def test_what_was_held_out_is_put_back_before_real_sets_and_packing(fresh, write, tmp_path):
    """The rule system knows just the values that it was trained on."""
    recipe, names = fresh(tmp_path / "recipe"), [f"{a}{b}o" for a in "bdfgk" for b in "aeiou"]
    domain = {"language": "en", "slots": {"name": {"values": names}}, "sentences": ["call {name}"]}
    write("recipe/domain.yaml", json.dumps(domain | {"generate": {"train": 400, "held_out": 0.3}}))
    shown = recipe.run("--systems", "rule").stderr
    assert "there is no test set" in shown
    learnt = {text.split()[1] for text in read_table(recipe.folder / "data/train/text").values()}
    assert len(learnt) < len(names)
    assert max(row["f1"] for row in recipe.results()) < 95
    model = shutil.copytree(recipe.exp / "model", tmp_path / "model")
    found = [each["items"] for each in slu.load(model).parse_many(f"ring {n}" for n in names)]
    assert [items[0]["value"] for items in found] == names

    real = write("test.csv", "\n".join(["sentence", *(f"ring [name : {n}]" for n in names)]))
    recipe.run("--systems", "rule", "--corpus", recipe.folder / "domain.yaml", "--corpus", real)
    scores = {row["set"]: row["f1"] for row in recipe.results()}
    assert scores["valid"] < 95 < scores["test"]
