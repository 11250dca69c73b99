import shutil

import numpy as np
import pytest
import torch
from espnet2.bin.asr_inference import Speech2Text

from slu.asr.audio import Audio
from slu.asr.checkpoints import Checkpoint, read_config, write_config
from slu.asr.encoder import VggBlstmEncoder
from slu.asr.lm import NeuralLm
from slu.asr.settings import SourceSettings
from slu.asr.source import Parts, Source, Tuned
from slu.asr.tasks import AsrTask, LmTask
from slu.asr.training import Run, read_options, train_lm
from slu.asr.units import Units
from slu.domain.ontology import Ontology
from slu.errors import InputError
from slu.kaldi.archives import read_vectors
from slu.kaldi.nbest import read_nbest


def source_of(model, lm=None, device="cpu", **weights):
    settings = SourceSettings("", beam=4, nbest=4, **weights)
    return Source(
        Parts(model, lm), Tuned(settings, settings.first_choice()), Ontology("en"), device
    )


def espnet_model(directory, config, **changes):
    """An untrained model, as ESPnet's own trainer leaves one."""
    units = Units.learn(["GO STOP"])
    config = read_config(config) | {"normalize": "utterance_mvn", "input_size": 40} | changes
    directory.mkdir()
    units.save(directory)
    write_config(directory / "train.yaml", config)
    words = ["--config", directory / "train.yaml", "--output_dir", directory, "--dry_run", "true"]
    words += ["--token_list", directory / "tokens.txt", "--token_type", "char"]
    AsrTask.main(cmd=list(map(str, words)))
    network, _ = AsrTask.build_model_from_file(directory / "config.yaml")
    torch.save(network.state_dict(), directory / "valid.acc.ave.pth")
    return directory


def assert_as_espnet(model, speech, lm=None, device="cpu", **weights):
    source = source_of(model, lm, device, **weights)
    # ESPnet keeps hypotheses that differ in spaces and <unk> alone, so ours must here too.
    blank, _, *others = source.recogniser.spellings
    source._search = source._search._replace(tidy=str, spellings=[blank, b"<unk>", *others])
    files = (
        {"lm_train_config": lm / "config.yaml", "lm_file": lm / "valid.loss.ave.pth"} if lm else {}
    )
    file = next(model.glob("valid.*.ave.pth"))
    peer = Speech2Text(model / "config.yaml", file, beam_size=4, device=device, **files, **weights)
    for feats in list(read_vectors(speech / "fbank/feats.scp").values())[:3]:
        ours = source.search([source.recogniser.encode(feats)])[0]
        text, _, _, theirs = peer(feats.copy())[0]
        assert ours.text.split() == text.split()
        for name, score in theirs.scores.items():
            assert ours.parts[name] == pytest.approx(float(score), abs=1e-3)


@pytest.mark.parametrize("ctc_weight", [0.0, 0.4, 1.0])
def test_search_equals_espnets(trained, speech, ctc_weight, device):
    assert_as_espnet(trained, speech, device=device, ctc_weight=ctc_weight)


@pytest.mark.parametrize(
    ("decoder", "options"),
    [
        ("rnn", {"hidden_size": 8, "num_layers": 2, "att_conf": {"adim": 8, "aconv_filts": 3}}),
        ("transformer", {"attention_heads": 2, "linear_units": 8, "num_blocks": 1}),
    ],
)
def test_other_decoders_search_as_espnet_does(
    tmp_path, tiny_config, speech, decoder, options, device
):
    model = espnet_model(tmp_path / "model", tiny_config, decoder=decoder, decoder_conf=options)
    assert_as_espnet(model, speech, device=device, ctc_weight=0.7)


def test_sentencepiece_with_shallow_fusion_equals_espnets(train, speech, root, tmp_path, device):
    model, lm, texts = train(tmp_path / "asr", 3, 22, device), tmp_path / "lm", ["go left", "stop"]
    run = Run(lm, lm, 3, ngpu=int(device == "cuda"))
    train_lm(root / "conf/asr_lm.yaml", texts * 64, texts, Units.load(model), run)
    assert any(len(spelling) > 2 for spelling in Units.load(model).spellings())
    assert_as_espnet(model, speech, lm, device, ctc_weight=0.5, lm_weight=0.6)
    seen, unseen, empty = NeuralLm(lm, device).score(["go left", "left go", ""])
    assert seen > max(unseen, empty)


def test_a_model_with_its_own_front_end_is_fine_tuned(tmp_path, tiny_config, speech, cli, write):
    start = espnet_model(tmp_path / "start", tiny_config, input_size=None)
    out, lang, feats = tmp_path / "out", ["--lang", speech / "lang"], [speech / "fbank"] * 2
    config = write("c.yaml", f"{{epochs: 1, config: '{tiny_config}'}}")
    words = ["--train", speech, "--valid", speech, "--feats", *feats, "--start", start, *lang]
    assert cli("train-asr", "--config", config, out, *words)[0] == 0
    before, after = (Checkpoint.load(each).weights["ctc.ctc_lo.weight"] for each in (start, out))
    assert 0 < (before - after).abs().max() < 0.05
    assert cli("make-source", out, tmp_path / "source", *lang)[0] == 0
    assert cli("recognise", tmp_path / "source", speech, tmp_path / "hyps", *lang)[0] == 0
    assert len(read_nbest(tmp_path / "hyps")) == 16


@pytest.mark.parametrize("added", [[], ["z", "q"]])
def test_weights_follow_their_tokens(trained, added):
    old = Checkpoint.load(trained)
    first, *middle, last = old.units.names
    names = [first, *added, *reversed(middle), last]
    weights = old.carry_over(Units(names))
    rows = [names.index(name) for name in old.units.names]
    for name, tensor in old.weights.items():
        by_token = name.startswith(("ctc.", "decoder.embed", "decoder.output"))
        assert torch.equal(weights[name][rows] if by_token else weights[name], tensor)


def test_the_papers_encoder_does_not_depend_on_the_batch():
    torch.manual_seed(0)
    encoder = VggBlstmEncoder(20, num_layers=2, hidden_size=8, output_size=8).eval()
    batch = torch.randn(2, 90, 20)
    together, lengths, _ = encoder(batch, torch.tensor([90, 21]))
    alone = encoder(batch[1:, :21], torch.tensor([21]))[0]
    assert torch.allclose(together[1, : lengths[1]], alone[0], atol=1e-5)


def test_features_are_the_last_max_and_mean_states(trained, speech, cli, tmp_path):
    assert cli("dump-encoder", trained, speech, tmp_path, "--lang", speech / "lang")[0] == 0
    network, _ = AsrTask.build_model_from_file(None, trained / "valid.loss.ave.pth")
    for key, feats in read_vectors(speech / "fbank/feats.scp").items():
        states = network.eval().encode(torch.tensor(feats)[None], torch.tensor([len(feats)]))[0][0]
        alone = torch.cat([states[-1], states.amax(0), states.mean(0)]).detach()
        assert np.allclose(read_vectors(tmp_path / "feats.scp")[key], alone, atol=1e-5)


@pytest.mark.parametrize("samples", [np.ones(0), np.sin(np.arange(640)), np.zeros(16000)])
def test_40_ms_and_silence_give_an_empty_hypothesis(trained, samples):
    source = source_of(trained)
    encoded = source.encode(Audio.of(samples, 16000))
    assert [each.text for each in source.search(encoded)] == [""]
    assert source.pool(encoded).shape == (48,)


@pytest.mark.parametrize("fault", ["none", "checkpoint torn", "epoch not saved"])
def test_a_resumed_training_equals_an_unbroken_one(train, trained, tmp_path, fault):
    train(tmp_path, 4)
    shutil.copyfile(tmp_path / "checkpoint.pth", tmp_path / "fourth")
    train(tmp_path, 5)
    if fault != "none":
        (tmp_path / "fourth").rename(tmp_path / "checkpoint.backup.pth")
        (tmp_path / "5epoch.pth").unlink()
    if fault == "checkpoint torn":
        (tmp_path / "checkpoint.pth").write_bytes((tmp_path / "checkpoint.pth").read_bytes()[:9000])
    resumed, unbroken = Checkpoint.load(train(tmp_path, 6)), Checkpoint.load(trained)
    assert all(torch.equal(resumed.weights[name], each) for name, each in unbroken.weights.items())


def test_weights_saved_on_a_gpu_load_on_a_cpu(trained, tmp_path, monkeypatch):
    copy, weights = shutil.copytree(trained, tmp_path / "gpu"), Checkpoint.load(trained).weights
    with monkeypatch.context() as patched:
        patched.setattr(torch.serialization, "location_tag", lambda _: "cuda:0")
        torch.save(weights, copy / "valid.loss.ave.pth")
    assert b"cuda:0" in (copy / "valid.loss.ave.pth").read_bytes()
    assert source_of(copy).recogniser.width == 16


@pytest.mark.parametrize("part", ["frontend: s3prl", "encoder: wav2vec2", "decoder: transducer"])
def test_a_model_that_names_another_toolkit_is_refused(trained, tmp_path, part):
    copy, (key, name) = shutil.copytree(trained, tmp_path / "theirs"), part.split(": ")
    write_config(copy / "config.yaml", read_config(copy / "config.yaml") | {key: name})
    with pytest.raises(InputError, match=f"the {key} '{name}' is not loaded"):
        source_of(copy)


def test_weights_that_would_run_code_are_refused(trained, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").mkdir, ()

    copy = shutil.copytree(trained, tmp_path / "theirs")
    torch.save({"weight": Trap()}, copy / "trap.pth")
    with pytest.raises(InputError, match="holds more than tensors"):
        source_of(copy / "trap.pth")
    assert not (tmp_path / "ran").exists()


def test_the_shared_configurations_train_a_step(root, write):
    for path in sorted(root.glob("conf/asr_*.yaml")):
        is_lm = "lm" in read_config(path)
        config = read_options(path, LmTask if is_lm else AsrTask)
        network = Checkpoint(
            config | {"input_size": 40, "normalize": None}, Units.learn(["ab"]), {}
        ).build()
        speech = [] if is_lm else [torch.randn(1, 60, 40), torch.tensor([60])]
        loss = network(*speech, torch.tensor([[2, 3]]), torch.tensor([2]))[0]
        loss.backward()
        assert torch.isfinite(loss), path
    with pytest.raises(InputError, match="Did you mean 'batch_size'"):
        read_options(write("typo.yaml", "batch_sise: 3"), AsrTask)
