import numpy as np
import pytest
import torch
import transformers

from slu.asr.audio import Audio, read_audio
from slu.asr.settings import SourceSettings
from slu.asr.source import Parts, Source, Tuned
from slu.asr.whisper import WhisperScorer
from slu.domain.ontology import Ontology


@torch.inference_mode()
def test_whisper_steps_equal_the_librarys_decoder():
    torch.manual_seed(0)
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 16}
    sides = {f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sizes.items()}
    config = transformers.WhisperConfig(
        vocab_size=9, d_model=8, pad_token_id=0, init_std=0.5, **sides
    )
    network = transformers.WhisperForConditionalGeneration(config).eval()
    states = torch.randn(7, 8)
    scorer = WhisperScorer(network, states, [1, 2], torch.zeros(9))
    scorer.advance(np.array([0, 0]), np.array([3, 4]))
    scorer.advance(np.array([1, 0, 1]), np.array([5, 6, 7]))
    prefixes = torch.tensor([[1, 2, 4, 5], [1, 2, 3, 6], [1, 2, 4, 7]])
    logits = network(encoder_outputs=(states.expand(3, -1, -1),), decoder_input_ids=prefixes).logits
    assert np.allclose(scorer.score(), logits[:, -1].log_softmax(-1), atol=1e-4)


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
