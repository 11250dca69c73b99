"""Every setting of every kind of system has an effect, or is refused."""

import dataclasses
import json
import shutil
from functools import cache

import msgspec
import numpy as np
import pytest
import torch
import transformers

from slu.corpora.datadir import DataDir
from slu.corpora.utterances import SEED_STRIDE, Workspace
from slu.domain.items import parse_items
from slu.domain.text import tokens
from slu.errors import InputError
from slu.experiment.config import load_config, merge
from slu.graph.combine import combine
from slu.graph.settings import InputSettings
from slu.kaldi.nbest import Hypothesis
from slu.kaldi.tables import write_table
from slu.packed.systems import KINDS, refuse_unused
from slu.schema import convert
from slu.tagging import bilm, trainer
from slu.tagging.settings import EmbeddingSettings, NetworkSettings

TINY = {"embedding_size": 8, "hidden": 8, "epochs": 1, "batch_size": 40, "learning_rate": 0.1}
BASES = {
    "rule": {},
    "tagger": TINY,
    "linker": TINY | {"folds": 2, "trees": 10, "train_on": ["transcript"], "train_limit": 150},
    "concepts": {"tune": False},
    "embeddings": {"hidden": 4, "epochs": 1},
}
ENCODER, SOURCE = {"encoder": {"model": "@bert"}}, {"sources": ["@data"]}
NBEST = {"train_on": ["transcript", "nbest"]}
# Each key's other value, and the settings under which that must change the result.
NETWORK = {
    "decoder": ("softmax", {}),
    "encoder.model": ("@bert", {}),
    "encoder.learning_rate": (0.01, ENCODER),
    "encoder.frozen_layers": (1, ENCODER),
    "embedding_size": (6, {}),
    "hidden": (6, {}),
    "embeddings": ("@vectors.txt", {}),
    "subwords": (False, {}),
    "lexicon_features": (True, {}),
    "lexicon_dropout": (0.9, {"lexicon_features": True}),
    "context": (False, {}),
    "acoustic": ("max", {"acoustic": "mean"}),
    "adapt.method": ("adversarial", {"adapt": SOURCE | {"method": "finetune"}}),
    "adapt.sources": (["@data", "@data"], {"adapt": SOURCE | {"method": "adversarial"}}),
    "adapt.model": ("@model2", {"adapt": {"method": "finetune", "model": "@model1"}}),
    "adapt.adversary": (1, {"adapt": SOURCE | {"method": "adversarial"}}),
    "train_on": (["nbest"], {}),
    "train_sets": (["train", "dev"], {}),
    "train_limit": (100, {}),
    "substitution": (0, {}),
    "dropout": (0, {}),
    "word_dropout": (0.5, {}),
    "learning_rate": (0.01, {}),
    "weight_decay": (0.5, {}),
    "averaging": (0, {}),
    "clip": (0.001, {}),
    "batch_size": (200, {}),
    "epochs": (2, {}),
    "patience": (1, {"epochs": 4, "patience": 0, "learning_rate": 1e-30}),
}
SEARCH = {
    "paths": (1, {"epochs": 3}),
    "beam": (1, {"decoder": "focus", "epochs": 4, "learning_rate": 0.03}),
}
SEARCH |= {"rejection": (1, ENCODER | {"rejection": 0})}
SCALES = "graph_scale word_scale value_scale concept_scale word_penalty concept_penalty"
CASES = {
    "rule": {},
    "tagger": NETWORK | SEARCH | {"error_elimination": (True, {"epochs": 3}), "ensemble": (2, {})},
    "linker": SEARCH
    | {
        "folds": (3, {}),
        "without": (["tagger"], {}),
        "trees": (2, {}),
        "leaves": (2, {}),
        "shrinkage": (0.5, {}),
        "threshold": (1, {}),
    },
    "concepts": {
        "train_on": (["nbest"], {}),
        "train_nbest": (1, NBEST),
        "hypothesis_weight": (2, NBEST),
        "context": (False, {}),
        "decision": ("best_path", {"threshold": 1}),
        "threshold": (1, {}),
        "error_elimination": (0, {}),
        "tune": (True, {}),
        "readings": (2, {}),
        **{f"scales.{name}": (0.5, {}) for name in SCALES.split()},
        "scales.context_bonus": (5, {}),
        "scales.rarity_bonus": (2, {}),
    },
    "embeddings": {
        "hidden": (6, {}),
        "epochs": (2, {}),
        "batch_size": (16, {}),
        "learning_rate": (0.1, {}),
        "vocabulary": (5, {}),
    },
}
# The linker's networks are a tagger's. Only a recipe reads `text`, and `train_on` is refused.
TESTED_BELOW = {"linker": set(NETWORK), "embeddings": {"text"}, "rule": {"train_on"}}
STRUCTS = {name: kind.settings for name, kind in KINDS.items()} | {"embeddings": EmbeddingSettings}


def keys_of(kind):
    for field in kind.fields:
        options = getattr(field.type, "types", [field.type])
        inner = [each for each in options if isinstance(each, msgspec.inspect.StructType)]
        yield from (f"{field.name}.{key}" for key in keys_of(inner[0])) if inner else [field.name]


def nested(key, value):
    name, _, rest = key.partition(".")
    return {name: nested(rest, value) if rest else value}


class RichWorkspace(Workspace):
    """Adds acoustic features, and an input `nbest` whose best hypothesis is misspelt."""

    def utterances(self, input_name, set_name, language):
        for each in super().utterances("transcript", set_name, language):
            each.acoustic = np.random.default_rng(len(each.text)).random(6, np.float32)
            if input_name == "nbest":
                texts = [each.text.replace("i", "y"), f"uh {each.text.replace('o', 'ow')}"]
                each.graph = combine({"a": list(map(Hypothesis, texts))}, InputSettings(), None)
            yield each


class Bench:
    """Trains a system as a recipe does, once for each distinct setting."""

    def __init__(self, training, folder):
        self.folder, data = folder, shutil.copytree(training.workspace.data, folder / "data")
        for name in ("train", "valid", "dev"):
            turns = ["request(place)", "confirm(place=Oslo)"]
            keys = enumerate(DataDir(data / name).text)
            write_table(data / name / "context", {key: turns[n % 2] for n, key in keys})
        self.training = dataclasses.replace(training, workspace=RichWorkspace(data, data))
        self.network, self._train = cache(self._network), cache(self._trained)
        (folder / "vectors.txt").write_text("to" + " 0.5 -0.5" * 4 + "\n")
        names = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "to", "seats"]
        torch.manual_seed(0)
        config = transformers.BertConfig(
            vocab_size=len(names),
            hidden_size=8,
            num_hidden_layers=2,
            num_attention_heads=1,
            intermediate_size=8,
        )
        transformers.BertModel(config).save_pretrained(folder / "bert")
        vocabulary = {name: number for number, name in enumerate(names)}
        transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder / "bert")
        for seed in (1, 2):
            network = self.network(NetworkSettings(**TINY), seed, None)
            shutil.copytree(network, folder / f"model{seed}/network1")

    def _new(self):
        (folder := self.folder / f"out{len(list(self.folder.iterdir()))}").mkdir()
        return folder

    def _network(self, settings, seed, fold):
        output = self._new()
        trainer.train(settings, dataclasses.replace(self.training, seed=seed), output, fold)
        return output

    def train(self, kind, *layers):
        written = json.dumps(merge([BASES[kind], *layers])).replace("@", f"{self.folder}/")
        return self._train(kind, written)

    def _trained(self, kind, written):
        settings = convert(json.loads(written), STRUCTS[kind], kind)
        if kind == "embeddings":
            sentences = map(tokens, self.training.data().text.values())
            bilm.train(settings, 4, sentences, output := self._new(), "cpu")
            return output, (output / bilm.FILE).read_text()
        folds = getattr(settings, "folds", 0)
        parts = [
            self.network(settings.network(), k * SEED_STRIDE + 1, None)
            for k in range(1 if folds else getattr(settings, "ensemble", 0))
        ]
        parts += [self.network(settings.network(), 1, (k, folds)) for k in range(folds)]
        output, system_class = self._new(), KINDS[kind].load()
        system_class.train(settings, dataclasses.replace(self.training, parts=parts), output)
        system = system_class(settings, self.training.domain, output, "cpu")
        utterances = list(self.training.utterances("nbest", "valid"))
        references = [self.training.data("valid").semantic[each.key] for each in utterances]
        tuned = system.tune(utterances, references) if kind == "concepts" else {}
        parses = [each.to_json(details=True) for each in system.understand(utterances, tuned)]
        curves = [len(json.loads((part / "curve.json").read_text())) for part in parts]
        weights = [(part / "weights.safetensors").read_bytes() for part in parts]
        return output, (parses, curves, weights)


@pytest.fixture(scope="module")
def bench(training, tmp_path_factory):
    return Bench(training, tmp_path_factory.mktemp("settings"))


@pytest.mark.parametrize("kind", STRUCTS)
def test_every_setting_has_a_case(kind):
    keys = set(keys_of(msgspec.inspect.type_info(STRUCTS[kind])))
    assert keys == CASES[kind].keys() | TESTED_BELOW.get(kind, set())


@pytest.mark.parametrize(("kind", "key"), [(kind, key) for kind in CASES for key in CASES[kind]])
def test_a_setting_changes_the_result(bench, kind, key):
    value, others = CASES[kind][key]
    assert bench.train(kind, others)[1] != bench.train(kind, others, nested(key, value))[1]


@pytest.mark.parametrize(
    ("kind", "key"),
    [
        ("tagger", "lexicon_dropout"),
        ("linker", "beam"),
        ("concepts", "train_nbest"),
        ("embeddings", ""),
    ],
)
def test_a_training_without_a_change_gives_the_same_result(bench, kind, key):
    """Otherwise the test above could not fail. The keys are ones that have no effect here."""
    first, second = bench.train(kind), bench.train(kind, {key: 1} if key else {"text": []})
    assert first[0] != second[0]
    assert first[1] == second[1]


def test_a_linkers_networks_get_every_network_setting():
    for key, (value, others) in NETWORK.items():
        written = merge([others, nested(key, value), {"lexicon_features": True}])
        written.setdefault("train_on", ["transcript"])
        linker = convert(written, KINDS["linker"].settings, key)
        assert linker.network() == convert(written, NetworkSettings, key)


@pytest.mark.parametrize("key", ["train_on", "train_sets", "train_limit", "context"])
def test_every_part_of_the_linker_follows_the_choice_of_data(bench, key):
    plain, _ = bench.train("linker")
    changed, _ = bench.train("linker", nested(key, NETWORK[key][0]))
    files = ["concepts.json", "ngrams.safetensors", "network1/weights.safetensors"]
    for name in files + ["confusions.json", "memory.json"] * (key != "context"):
        assert (plain / name).read_bytes() != (changed / name).read_bytes(), name


def test_all_parts_of_a_limited_linker_learn_from_one_sample(bench):
    """So few utterances leave some labels out of a fold, and some out of the sample."""
    folder, _ = bench.train("linker", {"train_limit": 12, "folds": 3})
    sample = bench.training.restricted(["train"], 12).data()
    assert len(sample.semantic) == 12
    sequences = json.loads((folder / "concepts.json").read_text())["sequences"][""]
    assert sum(weight for first, _, weight in sequences if first < 0) == 12
    words = {word for text in sample.text.values() for word in tokens(text)}
    for path in folder.glob("network*/vocabulary.json"):
        assert set(json.loads(path.read_text())["tokens"][1:]) <= words


def test_a_label_that_only_one_fold_has_trains(bench, tmp_path):
    data = shutil.copytree(bench.folder / "data", tmp_path / "data")
    texts, labels = (DataDir(data / "train").table(name) for name in ("text", "semantic"))
    key = min(texts)
    write_table(data / "train/text", texts | {key: "never two seats"})
    write_table(data / "train/semantic", labels | {key: "deny(seats=two); hello()"})
    (data / "train/tags").unlink(missing_ok=True)
    other = Bench(
        dataclasses.replace(bench.training, workspace=Workspace(data, data)), tmp_path / "b"
    )
    folder, _ = other.train("linker", {"train_limit": 0})
    for path in folder.glob("network*/vocabulary.json"):
        assert list(parse_items("deny(seats)")[0]) in json.loads(path.read_text())["labels"]


@pytest.mark.slow
def test_a_recipe_gives_every_fold_of_a_limited_linker_the_same_sample(fresh, tmp_path):
    recipe = fresh(tmp_path / "recipe")
    (recipe.folder / "more.yaml").write_text("defaults: {linker: {train_limit: 8, folds: 3}}\n")
    recipe.run("--config", recipe.folder / "more.yaml", "--systems", "linker", "--nj", 1)
    paths = (recipe.exp / "networks/linker").glob("*/vocabulary.json")
    first, *others = (json.loads(path.read_text()) for path in paths)
    outputs = [(each["labels"], each["classes"]) for each in others]
    assert outputs == [(first["labels"], first["classes"])] * 3


def test_the_embeddings_read_the_text_that_is_named(fresh, tmp_path):
    recipe = fresh(tmp_path / "recipe")
    (recipe.folder / "more.txt").write_text("a zebra grazes\nthe zebra runs\nno zebra\n")
    (recipe.folder / "more.yaml").write_text("embeddings: {text: [more.txt]}\n")
    recipe.run("--config", recipe.folder / "more.yaml", "--systems", "crf", "--nj", 1)
    vocabulary = json.loads((recipe.exp / "model/network1/vocabulary.json").read_text())
    assert "zebra" in vocabulary["tokens"]


@pytest.mark.parametrize(
    ("kind", "written", "message"),
    [
        ("rule", {"train_on": ["given"]}, "labels alone"),
        ("tagger", {"train_sets": ["train", "valid"]}, "cannot hold valid"),
        ("linker", {"train_sets": ["valid"]}, "cannot hold valid"),
    ],
)
def test_a_value_that_cannot_work_is_refused(kind, written, message):
    with pytest.raises(InputError, match=message):
        convert(written, STRUCTS[kind], "here")


@pytest.mark.parametrize(
    ("kind", "key", "value", "others"),
    [
        ("tagger", "hidden", 64, ENCODER),
        ("tagger", "beam", 8, {}),
        ("tagger", "lexicon_dropout", 0.1, {}),
        ("tagger", "adapt.adversary", 1, {"adapt": SOURCE | {"method": "finetune"}}),
        ("linker", "beam", 8, {"decoder": "softmax"}),
        ("concepts", "train_nbest", 2, {}),
        ("concepts", "hypothesis_weight", 2, {}),
        ("concepts", "threshold", 0.2, {"decision": "best_path"}),
        ("concepts", "scales.context_bonus", 1, {"context": False}),
    ],
)
def test_a_key_without_effect_is_refused_unless_it_is_inherited(kind, key, value, others):
    written = merge([others, nested(key, value)])
    settings = convert(written, STRUCTS[kind], "here")
    refuse_unused(settings, others, "here")
    with pytest.raises(InputError, match=f"here: '{key}' has no effect, because"):
        refuse_unused(settings, written, "here")


def test_no_recipe_has_a_key_without_effect(root):
    paths = [path for path in root.glob("egs/*/conf/*.yaml") if "catalogue:" in path.read_text()]
    assert paths
    for path in paths:
        config = load_config(root / "conf", [path.with_name("recipe.yaml"), path], {})
        for name, written in config.catalogue.items():
            refuse_unused(config.system(name).settings, written, name)
