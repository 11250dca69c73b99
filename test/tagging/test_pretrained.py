"""A pretrained encoder's class vectors, on a tiny random one. test_install.py has a real one."""

import random
import re

import pytest
import torch
import transformers
from msgspec.structs import replace

from slu.domain.items import Item
from slu.domain.tags import Span
from slu.runtime.session import Session
from slu.schema import read_yaml
from slu.tagging import background
from slu.tagging.examples import Example
from slu.tagging.features import Sentence
from slu.tagging.joining import draw_joined
from slu.tagging.prediction import Predictor
from slu.tagging.settings import NetworkSettings, PretrainedEncoder, default_encoder
from slu.tagging.tagger import Tagger
from slu.tagging.trainer import train


@pytest.fixture(scope="module")
def settings(training, tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    general = (word for each in background.topics("en").values() for s in each for word in s)
    own = " ".join(training.data().text.values()).lower().split()
    words = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *own, *general, "##s"])
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(words), intermediate_size=32, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    numbers = {word: number for number, word in enumerate(words)}
    transformers.BertTokenizer(vocab=numbers).save_pretrained(folder)
    encoder = PretrainedEncoder(str(folder), learning_rate=0.003)
    return NetworkSettings(encoder=encoder, embeddings="none", dropout=0.1, epochs=3)


@pytest.fixture(scope="module")
def tagger(settings, training, tmp_path_factory):
    train(settings, training, folder := tmp_path_factory.mktemp("network"))
    return Tagger.load(folder, training.domain, "cpu")


def test_it_tells_its_domain_from_general_talk_with_no_examples_of_that(tagger, training):
    data = training.data("dev")
    own = [tuple(text.lower().split()) for key, text in data.text.items() if data.semantic[key]]
    # A random encoder knows no language, so these are the general talk's own, backwards.
    other = [words[::-1] for each in background.topics("en").values() for words in each]
    inside, outside = (
        [each.in_domain for each in tagger.predict(list(map(Sentence, sentences)))]
        for sentences in (own, other)
    )
    assert sum(outside) / len(outside) < 0.3 < 0.8 < sum(inside) / len(inside)


def test_a_sentence_is_read_alike_alone_and_beside_a_longer_one(tagger):
    short, long = Sentence(("to", "oslos")), Sentence(("drive", "to", "rome") * 200)
    alone, together = tagger.predict([short])[0], tagger.predict([long, short])[1]
    assert together.marginals == pytest.approx(alone.marginals, abs=1e-4)
    assert together.in_domain == pytest.approx(alone.in_domain, abs=1e-4)


def test_a_resumed_training_equals_an_unbroken_one(settings, training, tmp_path):
    for name, epochs in (("whole", 2), ("resumed", 1), ("resumed", 2)):
        train(replace(settings, epochs=epochs), training, tmp_path / name)
    whole, resumed = (tmp_path / name / "weights.safetensors" for name in ("whole", "resumed"))
    assert whole.read_bytes() == resumed.read_bytes()


def test_joined_commands_are_cut_where_each_ends_and_joined_values_are_not():
    span = Span(1, 2, Item("inform", "x", "it"))
    command = Example("u", Sentence(("do", "it", "now")), [span], [Item("do")])
    drawn = draw_joined([command] * 200, "en", random.Random(0))
    for example in drawn:
        words = example.sentence.tokens
        ends = [at + 1 for at, word in enumerate(words[:-1]) if word == "now"]
        assert list(example.cuts) == ends
    assert ("do", "it", "and", "it", "now") in {example.sentence.tokens for example in drawn}
    assert {len(example.cuts) for example in drawn} == {0, 1, 2}


def test_every_language_has_general_talk_under_the_english_topics(root):
    for path in (root / "slu/tagging/outside").glob("*.yaml"):
        assert read_yaml(path).keys() <= background.topics("en").keys()
    assert background.topics("sw") == background.topics("en") != background.topics("zh")
    assert default_encoder("en-us") == default_encoder("en") != default_encoder("es")


def test_with_no_network_stage_1_names_the_line_that_needs_none(shell, tmp_path):
    shell("slu", "new", recipe := tmp_path / "recipe")
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "cache")}
    failed = shell(recipe / "run.sh", check=False, env=offline)
    (line,) = set(re.findall(r"write the line '(.*?)'", failed.stderr))
    config = recipe / "conf/recipe.yaml"
    config.write_text(re.sub("(?m)^systems:.*", line, config.read_text()))
    assert (
        "exp/networks/offline_linker" in shell(recipe / "run.sh", "--dry-run", env=offline).stdout
    )


def test_an_export_agrees_with_its_network(tagger, tmp_path):
    sentences = [Sentence(("to", "oslos")), Sentence(("drive", "to", "rome") * 200)]
    tagger.save(tmp_path)
    tagger.export(tmp_path)
    exported = Predictor.load(tmp_path, tagger.featuriser.domain).predict(sentences)
    for found, expected in zip(exported, tagger.predict(sentences), strict=True):
        assert found.tags == expected.tags
        assert found.marginals == pytest.approx(expected.marginals, abs=1e-3)
        assert found.classes == pytest.approx(expected.classes, abs=1e-3)


@pytest.mark.parametrize("kind", ["DistilBert", "XLMRoberta", "MPNet", "DebertaV2", "ModernBert"])
def test_other_encoders_are_exported(kind, settings, tagger, tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(settings.encoder.model)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = getattr(transformers, f"{kind}Config")(
        vocab_size=len(tokenizer), pad_token_id=0, intermediate_size=32, **sizes
    )
    for part in (transformers.AutoModel.from_config(config), tokenizer):
        part.save_pretrained(tmp_path)
    own = replace(settings, encoder=PretrainedEncoder(str(tmp_path)))
    other = Tagger(tagger.vocabulary, own, tagger.featuriser.domain, "cpu")
    other.export(tmp_path)
    sentences = [Sentence(("drive", "to", "rome") * 60), Sentence(("to",))]
    exported = Predictor(other.featuriser, Session(tmp_path / "network.onnx"))
    for found, expected in zip(exported.predict(sentences), other.predict(sentences), strict=True):
        assert found.marginals == pytest.approx(expected.marginals, abs=1e-3)
