import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
import torch
import transformers
from safetensors.torch import load_file, save_file

from slu.asr.audio import Audio, read_audio
from slu.asr.hub import Hub
from slu.asr.packing import pack_recogniser
from slu.asr.pretrained import WhisperScorer
from slu.asr.settings import FeatureSettings, SourceSettings, VoiceSettings
from slu.asr.source import Parts, Source, Tuned
from slu.asr.synthesis import synthesise
from slu.domain.ontology import Ontology
from slu.errors import InputError
from slu.kaldi.nbest import read_nbest

SIZES = {"layers": 2, "attention_heads": 2, "ffn_dim": 16}
SIDES = {f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in SIZES.items()}
LETTERS = "abcdefghijklmnopqrstuvwxyz"
KINDS = ["whisper", "ctc", "parakeet"]


def untrained_whisper(folder):
    marks = ["<|endoftext|>", "<|startoftranscript|>", "<|nospeech|>", "<|notimestamps|>"]
    vocabulary = {name: number for number, name in enumerate([*LETTERS, "Ġ", *marks])}
    ends = {"pad_token_id": 27, "decoder_start_token_id": 28, "suppress_tokens": None}
    config = transformers.WhisperConfig(
        vocab_size=31, d_model=8, init_std=0.5, max_source_positions=100, **ends, **SIDES
    )
    return (
        transformers.WhisperForConditionalGeneration(config),
        transformers.WhisperFeatureExtractor(chunk_length=2),
        transformers.WhisperTokenizer(vocab=vocabulary, merges=[]),
    )


def ctc_tokenizer(folder, **options):
    names = ["<pad>", "<s>", "</s>", "<unk>", "|", *LETTERS.upper()]
    numbers = {name: n for n, name in enumerate(names)}
    by_language = {"eng": numbers, "deu": {k.lower(): n for k, n in numbers.items()}}
    (folder / "vocab.json").write_text(json.dumps(by_language if options else numbers))
    return transformers.Wav2Vec2CTCTokenizer(folder / "vocab.json", **options)


def untrained_ctc(folder, **more):
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.Wav2Vec2Config(
        vocab_size=31, conv_dim=[8] * 7, intermediate_size=8, initializer_range=0.2, **sizes, **more
    )
    extractor = transformers.Wav2Vec2FeatureExtractor()
    return transformers.Wav2Vec2ForCTC(config), extractor, ctc_tokenizer(folder)


def untrained_parakeet(folder):
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    encoder = sizes | {"intermediate_size": 8, "subsampling_conv_channels": 4}
    config = transformers.ParakeetCTCConfig(
        vocab_size=31, pad_token_id=0, encoder_config=encoder | {"initializer_range": 0.5}
    )
    extractor = transformers.ParakeetFeatureExtractor()
    return transformers.ParakeetForCTC(config), extractor, ctc_tokenizer(folder)


def saved(kind, folder):
    torch.manual_seed(0)
    folder.mkdir()
    for part in globals()[f"untrained_{kind}"](folder):
        part.save_pretrained(folder)
    (folder / "generation_config.json").unlink(missing_ok=True)
    return folder


def source_of(model, device="cpu"):
    settings = SourceSettings("", beam=3)
    return Source(Parts(model), Tuned(settings, settings.first_choice()), Ontology("en"), device)


@torch.inference_mode()
def test_whisper_steps_equal_the_librarys_decoder(device, tmp_path):
    hub = Hub(str(saved("whisper", tmp_path / "model")), "en", device)
    states = torch.randn(7, 8).to(device)
    scorer = WhisperScorer(hub.graphs(), states, hub.layout.decoder)
    scorer.advance(np.array([0, 0]), np.array([3, 4]))
    scorer.advance(np.array([1, 0, 1]), np.array([5, 6, 7]))
    prefixes = torch.tensor([[28, 30, 4, 5], [28, 30, 3, 6], [28, 30, 4, 7]], device=device)
    output = hub.network(encoder_outputs=(states.expand(3, -1, -1),), decoder_input_ids=prefixes)
    expected = output.logits[:, -1].log_softmax(-1).cpu()
    assert np.allclose(scorer.score()[:, :28], expected[:, :28], atol=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_an_export_hears_what_the_library_does(kind, device, tmp_path):
    model, packed = saved(kind, tmp_path / "model"), tmp_path / "packed"
    pack_recogniser(model, packed, "en", FeatureSettings(), [])
    assert (packed / "encoder.onnx").exists()
    audio = Audio.of(np.sin(np.arange(9000) ** 1.3), 16000)
    one, other = (s.search(s.encode(audio)) for s in (source_of(model, device), source_of(packed)))
    assert [each.text for each in one[:2]] == [each.text for each in other[:2]]
    assert one[1].score == pytest.approx(other[1].score, abs=0.05)

    hub = Hub(str(model), "en", "cpu")
    inputs = hub.extractor(audio.samples, sampling_rate=16000, return_tensors="pt")
    encoder = hub.network.model.encoder if kind == "whisper" else hub.network
    expected = encoder(**inputs, output_hidden_states=True).hidden_states[-1][0].detach()
    (found,) = source_of(packed).encode(audio)
    assert np.allclose(found.states, expected[: len(found.states)], atol=0.02)


def test_a_model_that_lacks_weights_is_refused(tmp_path):
    path = saved("ctc", tmp_path / "model") / "model.safetensors"
    save_file({k: v for k, v in load_file(path).items() if "lm_head" not in k}, path)
    with pytest.raises(InputError, match="lack 2 of its weights, such as lm_head"):
        source_of(path.parent)


def test_a_model_of_many_languages_is_set_to_ours(tmp_path, cli):
    network, extractor, _ = untrained_ctc(tmp_path, adapter_attn_dim=4, do_stable_layer_norm=True)
    for part in (network, extractor, ctc_tokenizer(tmp_path, target_lang="eng")):
        part.save_pretrained(tmp_path)
    german = {name: torch.full_like(each, 0.5) for name, each in network._get_adapters().items()}
    save_file(german, tmp_path / "adapter.deu.safetensors")
    assert cli("fetch-model", tmp_path, tmp_path / "copy", "--language", "de")[0] == 0
    hub = Hub(str(tmp_path / "copy"), "de", "cpu")
    assert (hub.network.lm_head.weight == 0.5).all()
    assert "a" in hub.layout.spellings
    with pytest.raises(InputError, match="does not know the language"):
        Hub(str(tmp_path), "fr", "cpu")


@pytest.fixture
def finetune(speech, cli, write):
    def run(start, out, epochs, device="cpu"):
        config = write("c.yaml", f"{{epochs: {epochs}, learning_rate: 0.03, batch_size: 4}}")
        sets = ["--train", speech, "--valid", speech, "--lang", speech / "lang", "--device", device]
        code, _, errors = cli("finetune-asr", "--config", config, start, out, *sets)
        assert code == 0, errors
        return [each["valid_loss"] for each in json.loads((out / "curve.json").read_text())]

    return run


@pytest.mark.parametrize("kind", KINDS)
def test_fine_tuning_learns_and_resumes(kind, device, finetune, tmp_path):
    start = saved(kind, tmp_path / "start")
    losses = finetune(start, tmp_path / "whole", 3, device)
    assert losses[2] < losses[0]
    assert list(tmp_path.glob("whole/tensorboard/events*"))
    finetune(start, tmp_path / "resumed", 1, device)
    assert finetune(start, tmp_path / "resumed", 3, device) == pytest.approx(losses, rel=0.05)
    whole, resumed = (tmp_path / name / "model.safetensors" for name in ("whole", "resumed"))
    # A GPU's sums do not repeat bit for bit.
    assert device == "cuda" or whole.read_bytes() == resumed.read_bytes()


@pytest.mark.slow
def test_two_processes_fine_tune_as_one_does(finetune, tmp_path, monkeypatch):
    start = saved("whisper", tmp_path / "start")
    alone = finetune(start, tmp_path / "alone", 2)
    monkeypatch.setenv("SLU_NODES", "2")
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    together = finetune(start, tmp_path / "together", 2)
    assert together != alone
    assert together == pytest.approx(alone, rel=0.02)


RECIPE = """
corpus: {path: domain.yaml}
asr:
  synthesis: {train: {}, valid: {}, dev: {}}
  trainings: {own: {start: ./start, epochs: 1}}
  sources: {own: {model: own, beam: 2, bias_weight: 1}}
catalogue: {concepts: {train_on: [transcript, own]}}
systems: [concepts]
pack_weights: false
"""


@pytest.mark.slow
def test_a_recipe_fine_tunes_folds_and_packs(fresh, tmp_path, shell):
    recipe = fresh(tmp_path / "recipe")
    saved("ctc", recipe.folder / "start")
    (recipe.folder / "conf/recipe.yaml").write_text(RECIPE)
    domain = recipe.folder / "domain.yaml"
    domain.write_text(domain.read_text().replace("300, valid: 40, dev: 40", "20, valid: 4, dev: 0"))
    recipe.run("--nj", 1)
    assert (recipe.exp / "asr_own_fold2/model.safetensors").exists()
    assert not (recipe.folder / "dump/fbank").exists()
    model = shutil.move(recipe.exp / "model", tmp_path)
    assert not list(tmp_path.glob("model/asr/**/*.safetensors"))
    assert "torch" not in (tmp_path / "model/requirements.txt").read_text()
    recording = next(recipe.folder.glob("data/valid/speech/wav/*"))
    # Importing a module that is None fails, as if it were not installed.
    script = (
        "import sys; sys.modules |= dict.fromkeys(['torch', 'transformers', 'espnet2', 'scipy']);"
        f"import slu; said = open({str(recording)!r}, 'rb').read();"
        f"print(slu.load({model!r}).parse(audio=said)['text'])"
    )
    assert shell("python", "-c", script).stdout.strip()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["openai/whisper-tiny", "facebook/wav2vec2-base-960h"])
def test_pretrained_recognisers_on_real_speech(corpora, tmp_path, name):
    yes = read_audio(next(corpora.glob("an4/wav/*/fash/an251-fash-b.*")))
    pack_recogniser(Path(name), tmp_path, "en", FeatureSettings(), [(yes, "yes")])
    assert (tmp_path / "encoder.onnx").stat().st_size < (
        tmp_path / "model.safetensors"
    ).stat().st_size / 2
    source = source_of(tmp_path)

    def hear(audio):
        encoded = source.encode(audio)
        assert source.pool(encoded).shape == (3 * source.recogniser.width,)
        return [each.text for each in source.search(encoded)]

    texts = hear(yes)
    assert texts[0] == "yes"
    assert len(set(texts)) == len(texts)
    assert hear(Audio.of(np.zeros(16000), 16000)) == [""]
    twice = np.concatenate([yes.samples, np.zeros(140 * yes.rate), yes.samples])
    assert hear(Audio.of(twice, yes.rate))[0] == "yes yes"


@pytest.mark.slow
def test_slurp_takes_the_releases_audio(root, shell, write, tmp_path):
    said = {"alarm": "wake me at [time : six]", "play": "play some [genre : jazz]"}
    for name, count in (("train", 8), ("devel", 2), ("test", 2)):
        rows = [
            {
                "slurp_id": 100 * len(name + name[:count]) + n,
                "scenario": scenario,
                "action": "set",
                "sentence_annotation": text,
                "recordings": [{"file": f"{name}{n}{end}.flac"} for end in ("", "-headset")],
            }
            for n, (scenario, text) in enumerate([*said.items()] * (count // 2))
        ]
        write(f"slurp/dataset/slurp/{name}.jsonl", "\n".join(map(json.dumps, rows)))
        for file in (each["file"] for row in rows for each in row["recordings"]):
            path = write(f"slurp/audio/slurp_real/{file}", "")
            soundfile.write(path, *synthesise("wake me", "en", VoiceSettings(), file))
    small = {
        "asr": {
            "trainings": {"finetune": {"start": str(saved("ctc", tmp_path / "ctc")), "epochs": 1}},
            "sources": {"speech": {"beam": 2, "bias_weight": 0.4}},
        },
        "systems": ["rule"],
    }
    configs = ["--config", "conf/audio.yaml", "--config", write("small.yaml", json.dumps(small))]
    work = tmp_path / "work"
    shell(root / "egs/slurp/run.sh", "--corpus", tmp_path / "slurp", *configs, "--work-dir", work)
    assert len(read_nbest(work / "exp/hyps/speech/test")) == 4
    assert (work / "exp/model/asr/speech/model/encoder.onnx").exists()
