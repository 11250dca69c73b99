import dataclasses
import random
import shutil

import pytest
import torch
import transformers
from msgspec.structs import replace

from slu.errors import InputError
from slu.tagging.adaptation import Adversary, carry_over
from slu.tagging.features import Sentence
from slu.tagging.settings import Adaptation, NetworkSettings, PretrainedEncoder
from slu.tagging.tagger import Tagger
from slu.tagging.targets import targets
from slu.tagging.trainer import evaluate, train
from slu.tagging.training_set import TrainingSet

SMALL = NetworkSettings(embedding_size=16, hidden=16, epochs=3, learning_rate=0.03)
SENTENCES = [Sentence(("not", "oslo")), Sentence(("two", "seats", "to", "new", "york"))]


def untrained(training, settings, change=lambda vocabulary: vocabulary):
    vocabulary = change(TrainingSet.read(settings, training).vocabulary())
    tagger = Tagger(vocabulary, settings, training.domain, "cpu")
    tagger.network.eval()
    return tagger


def f1(training, folder):
    held_out = TrainingSet.read(SMALL, training).held_out
    return evaluate(Tagger.load(folder, training.domain, "cpu"), held_out)["valid_f1"]


@pytest.mark.parametrize("decoder", ["crf", "focus"])
def test_weights_follow_reordered_tokens_tags_and_classes(training, decoder):
    def reorder(old):
        tokens = ["", "added", *old.tokens[:0:-1]]
        return replace(old, tokens=tokens, labels=old.labels[::-1], classes=old.classes[::-1])

    settings = replace(SMALL, decoder=decoder)
    source, target = untrained(training, settings), untrained(training, settings, reorder)
    carry_over(source, target)
    for old, new in zip(source.predict(SENTENCES), target.predict(SENTENCES), strict=True):
        assert source.vocabulary.spans(old.tags) == target.vocabulary.spans(new.tags)
        assert old.classes == pytest.approx(new.classes[::-1], abs=1e-6)
    with pytest.raises(InputError, match="hidden: 16"):
        carry_over(source, untrained(training, replace(settings, hidden=8)))


def test_fine_tuning_starts_from_a_packed_model_or_from_sources(training, tmp_path, device):
    training = dataclasses.replace(training, device=device)
    train(SMALL, training, tmp_path / "model/network1")
    still = replace(SMALL, epochs=1, learning_rate=1e-9)
    train(
        replace(still, adapt=Adaptation("finetune", model=str(tmp_path / "model"))),
        training,
        tmp_path / "a",
    )
    assert f1(training, tmp_path / "a") == f1(training, tmp_path / "model/network1") > 80
    sources = Adaptation("finetune", (str(training.workspace.data),))
    train(replace(SMALL, epochs=1), training, tmp_path / "scratch")
    train(replace(SMALL, epochs=1, adapt=sources), training, tmp_path / "b")
    assert f1(training, tmp_path / "b") > f1(training, tmp_path / "scratch")


def test_other_domains_lend_only_sentences_with_our_tags_and_none_of_their_classes(training):
    training_set = TrainingSet.read(SMALL, training)
    training_set.donors = training_set.examples
    training_set.examples = [
        e for e in training_set.donors if all(s.label.slot == "place" for s in e.spans)
    ]
    drawn = [example for batch in training_set.batches(random.Random(0)) for example in batch]
    lent = [example for example in drawn if example.teaches == "tags"]
    assert {span.label.slot for example in lent for span in example.spans} == {"place"}
    tagger = untrained(training, SMALL)
    batch = tagger.batch([example.sentence for example in lent])
    tagger.network.loss(tagger.network.encode(batch), batch, targets(tagger, lent)).backward()
    assert tagger.network.decoder.output.weight.grad.any()
    assert not tagger.network.classifier.output.weight.grad.any()


def test_the_adversary_reverses_the_shared_encoders_gradient_alone(training):
    settings = replace(SMALL, adapt=Adaptation("adversarial", ("x",)))
    first, second = untrained(training, settings), untrained(training, settings)
    adversary, encoder = Adversary([first, second], 0.5), second.network.encoder
    assert encoder.shared is first.network.encoder.shared
    assert encoder.lstm is not first.network.encoder.lstm
    batch, weights = (
        second.batch(SENTENCES),
        [each.forwards.weight_hh_l0 for each in (encoder.shared, encoder.lstm)],
    )
    shared, private = torch.autograd.grad(adversary(encoder(batch), batch, 1), weights)
    adversary.weight = -1
    plain, _ = torch.autograd.grad(adversary(encoder(batch), batch, 1), weights)
    torch.testing.assert_close(shared, -0.5 * plain)
    assert shared.any()
    assert not private.any()


def test_adversarial_training_across_ontologies(training, cli, write, tmp_path, device):
    training = dataclasses.replace(training, device=device)
    sheet = write("other.txt", "".join(f"play\tplay [song : song {n}] now\n" for n in range(20)))
    assert cli("prepare", "auto", sheet, tmp_path / "music")[0] == 0
    adapt = Adaptation("adversarial", (str(tmp_path / "music"),))
    train(replace(SMALL, adapt=adapt, lexicon_features=True), training, tmp_path / "net")
    assert f1(training, tmp_path / "net") > 80


def test_a_hugging_face_encoder_trains_and_then_needs_no_source(training, tmp_path, device):
    training = dataclasses.replace(training, device=device)
    words = sorted(
        {word for text in training.data().text.values() for word in text.lower().split()}
    )
    names = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": 32,
    }
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(names), **sizes)).save_pretrained(
        tmp_path / "bert"
    )
    transformers.BertTokenizer(vocab={name: n for n, name in enumerate(names)}).save_pretrained(
        tmp_path / "bert"
    )
    encoder = PretrainedEncoder(str(tmp_path / "bert"), learning_rate=0.003, frozen_layers=1)
    train(replace(SMALL, encoder=encoder), training, tmp_path / "net")
    shutil.rmtree(tmp_path / "bert")
    assert f1(training, tmp_path / "net") > 80
    tagger = Tagger.load(tmp_path / "net", training.domain, "cpu")
    together = tagger.predict([*SENTENCES, Sentence(("go",) * 600)])
    assert len(together[2].tags) == 600
    assert together[0].marginals == pytest.approx(
        tagger.predict(SENTENCES[:1])[0].marginals, abs=1e-4
    )
