import json

import numpy as np
import pytest
import torch
import transformers

from slu.asr.audio import Audio, read_audio
from slu.asr.settings import SourceSettings
from slu.asr.source import Parts, Source, Tuned
from slu.asr.whisper import WhisperScorer
from slu.domain.ontology import Ontology

SIZES = {"layers": 2, "attention_heads": 2, "ffn_dim": 16}
SIDES = {f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in SIZES.items()}


@torch.inference_mode()
def test_whisper_steps_equal_the_librarys_decoder(device):
    torch.manual_seed(0)
    config = transformers.WhisperConfig(
        vocab_size=9, d_model=8, pad_token_id=0, init_std=0.5, **SIDES
    )
    network = transformers.WhisperForConditionalGeneration(config).to(device).eval()
    states = torch.randn(7, 8).to(device)
    scorer = WhisperScorer(network, states, [1, 2], torch.zeros(9, device=device))
    scorer.advance(np.array([0, 0]), np.array([3, 4]))
    scorer.advance(np.array([1, 0, 1]), np.array([5, 6, 7]))
    prefixes = torch.tensor([[1, 2, 4, 5], [1, 2, 3, 6], [1, 2, 4, 7]], device=device)
    logits = network(encoder_outputs=(states.expand(3, -1, -1),), decoder_input_ids=prefixes).logits
    assert np.allclose(scorer.score(), logits[:, -1].log_softmax(-1).cpu(), atol=1e-4)


def untrained_whisper():
    marks = ["<|endoftext|>", "<|startoftranscript|>", "<|nospeech|>", "<|notimestamps|>"]
    vocabulary = {name: number for number, name in enumerate([*"abcĠ", *marks])}
    config = transformers.WhisperConfig(
        vocab_size=8, d_model=8, pad_token_id=4, decoder_start_token_id=5, init_std=0.5, **SIDES
    )
    network = transformers.WhisperForConditionalGeneration(config)
    network.generation_config = transformers.GenerationConfig(no_timestamps_token_id=7)
    tokenizer = transformers.WhisperTokenizer(vocab=vocabulary, merges=[])
    return network, transformers.WhisperFeatureExtractor(), tokenizer


def untrained_ctc(write):
    names = ["<pad>", "<s>", "</s>", "<unk>", "|", "A", "B"]
    vocabulary = write("vocab.json", json.dumps({name: n for n, name in enumerate(names)}))
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.Wav2Vec2Config(
        vocab_size=7, conv_dim=[8] * 7, intermediate_size=8, initializer_range=0.2, **sizes
    )
    tokenizer = transformers.Wav2Vec2CTCTokenizer(vocabulary)
    return transformers.Wav2Vec2ForCTC(config), transformers.Wav2Vec2FeatureExtractor(), tokenizer


@pytest.mark.parametrize("kind", ["whisper", "ctc"])
def test_a_packed_recogniser_hears_the_same_on_any_device(kind, device, write, tmp_path):
    torch.manual_seed(0)
    for part in untrained_whisper() if kind == "whisper" else untrained_ctc(write):
        part.save_pretrained(tmp_path / "model")
    settings = SourceSettings("", beam=3)
    tuned, audio = Tuned(settings, settings.first_choice()), Audio.of(np.sin(range(4000)), 16000)
    source = Source(Parts(tmp_path / "model"), tuned, Ontology("en"), device)
    source.pack(tmp_path / "packed")
    packed = Source(Parts.inside(tmp_path / "packed"), tuned, Ontology("en"))
    one, other = (s.search(s.encode(s.recogniser.prepare(audio))) for s in (source, packed))
    assert [each.text for each in one[:2]] == [each.text for each in other[:2]]
    assert one[1].score == pytest.approx(other[1].score, abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["openai/whisper-tiny", "facebook/wav2vec2-base-960h"])
def test_pretrained_recognisers_on_real_speech(corpora, tmp_path, cli, name):
    assert cli("fetch-model", name, tmp_path)[0] == 0
    settings = SourceSettings(name, beam=4)
    source = Source(Parts(tmp_path), Tuned(settings, settings.first_choice()), Ontology("en"))

    def hear(audio):
        encoded = source.encode(source.recogniser.prepare(audio))
        assert source.pool(encoded).shape == (3 * source.recogniser.width,)
        return [each.text for each in source.search(encoded)]

    texts = hear(read_audio(next(corpora.glob("an4/wav/*/fash/an251-fash-b.*"))))
    assert texts[0] == "yes"
    assert len(set(texts)) == len(texts)
    assert hear(Audio.of(np.zeros(16000), 16000)) == [""]
