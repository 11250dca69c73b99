import io
import json
import random
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
import soundfile

from slu.asr.audio import Audio, read_audio
from slu.asr.pauses import Endpointer, cut_at_pauses, trimmed
from slu.asr.settings import VoiceSettings
from slu.asr.streaming import answer_each
from slu.asr.synthesis import synthesise
from slu.errors import InputError

RATE = 16000


def quiet(seconds):
    return np.random.default_rng(0).normal(0, 0.001, round(seconds * RATE)).astype(np.float32)


@pytest.fixture(scope="module")
def said():
    settings = VoiceSettings(snr=(50, 50), pitch=(50, 50))
    return synthesise("please take me to the station now", "en", settings, "b").samples


@pytest.fixture(scope="module")
def talk(said):
    """Two utterances, of which the second has a short pause in it and is cut off by the end."""
    return np.concatenate([quiet(2), said, quiet(3), said, quiet(0.2), said])


def times(chunks, rate=RATE, parse=lambda audio: {"text": "a"}):
    return [(a["start_time"], a["end_time"]) for a in answer_each(parse, chunks, rate, 1.0)]


def test_utterances_are_found_alike_in_any_chunks(talk, said):
    found, size = times([talk]), len(said) / RATE
    assert np.ravel(found) == pytest.approx([2, 2 + size, 5 + size, 5.2 + 3 * size], abs=0.6)
    data, rng = (talk * 32768).astype("<i2").tobytes(), random.Random(0)
    cuts = [0, *sorted(rng.sample(range(len(data)), 300)), len(data)]
    assert times(data[a:b] for a, b in pairwise(cuts)) == times([data])
    resampled = times(np.array_split(Audio(talk, RATE).at(44100), 50), 44100)
    assert np.ravel(resampled) == pytest.approx(np.ravel(found), abs=0.1)


def test_an_answer_is_ready_before_its_pause_has_ended(said):
    samples, fed, parsed = np.concatenate([said, quiet(3)]), [], []

    def chunks():
        for start in range(0, len(samples), 800):
            fed.append(start / RATE)
            yield samples[start : start + 800]

    def parse(audio):
        parsed.append(fed[-1])
        return {"text": "a"}

    end = next(answer_each(parse, chunks(), RATE, 1.0))["end_time"]
    assert parsed[-1] - end < 0.35
    assert fed[-1] - end == pytest.approx(1, abs=0.1)


def test_talk_with_no_pause_is_cut_and_memory_stays_level(said):
    endpointer, lengths, held = Endpointer(RATE), [], []
    tracemalloc.start()
    for _ in range(3):
        lengths += [each.audio.seconds for _ in range(25) for each in endpointer.feed(said)]
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert 15 <= min(lengths) <= max(lengths) <= 30
    assert max(held) < 35 * RATE * said.itemsize
    assert sum(lengths) > 100


def test_a_recording_is_cut_and_trimmed_around_its_speech(talk, said):
    assert len(cut_at_pauses(Audio(talk, RATE))) == 2
    padded = Audio(np.concatenate([quiet(4), said, quiet(4)]), RATE)
    assert 0 < trimmed(padded).seconds - len(said) / RATE < 1.5
    assert trimmed(Audio(quiet(3), RATE)).seconds == 3


def test_bad_streams_are_refused():
    with pytest.raises(InputError, match="Put a single one in a list"):
        times(b"abcd")
    with pytest.raises(InputError, match="give a rate"):
        times([], 16)


NEW = """
asr:
  synthesis: {train: , dev: , test: , valid: {piper: [en_US-john-medium]}}
  sources: {speech: {model: facebook/wav2vec2-base-960h, bias_weight: 1, length_bonus: 1}}
defaults: {linker: {folds: 2, train_on: [transcript, simulated]}}
catalogue: {linker: {epochs: 1}}
"""
DOMAIN = """
language: en
slots:
  room: {values: [kitchen, garden, bedroom, office]}
  timer: {type: duration}
sentences:
  - {text: "[turn | switch] on the {room} [light | lights]", items: turn_on()}
  - {text: "[set | start] a timer for {timer}", items: timer()}
  - "[what a day | who is there | never mind | one two three | i am leaving]"
generate: {train: 300, valid: 20, dev: 0, test: 0, held_out: 0}
"""


@pytest.mark.slow
def test_a_new_audio_recipe_answers_a_stream(shell, write, tmp_path, corpora):
    shell("slu", "new", "--audio", recipe := tmp_path / "recipe")
    (recipe / "domain.yaml").write_text(DOMAIN)
    shell(recipe / "run.sh", "--config", write("small.yaml", NEW), "--nj", 1)
    voice = VoiceSettings(piper=(str(next(recipe.glob("dump/voices/*/*.onnx"))),), piper_share=1)
    texts = ["switch on the garden light", "set a timer for two hours and twenty minutes"]
    others = sorted(corpora.glob("an4/wav/an4test_clstk/*/*"))[::16]
    spoken = [*(synthesise(text, "en", voice) for text in texts), *map(read_audio, others)]
    wav = io.BytesIO()
    samples = np.concatenate([part for each in spoken for part in (each.samples, quiet(2))])
    soundfile.write(wav, Audio(samples, RATE).at(22050), 22050, format="WAV")
    with write("talk.wav", wav.getvalue()).open() as stream:
        output = shell("slu", "parse", recipe / "exp/model", "--stream", stdin=stream).stdout
    values = [[item["value"] for item in json.loads(a)["items"]] for a in output.splitlines()]
    assert [set(each) for each in values[:2]] == [{None, "garden"}, {None, "8400"}]
    assert len(values) >= len(spoken)
    assert not any(values[2:])
