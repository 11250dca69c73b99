import shlex
import shutil

import numpy as np
import pytest
import soundfile

from slu.asr.audio import Audio, Recordings, read_audio, write_recordings
from slu.asr.features import dump_features, filterbanks, merge_features
from slu.asr.noise import mix
from slu.asr.settings import FeatureSettings, VoiceSettings
from slu.asr.synthesis import VOICES, synthesise
from slu.errors import InputError
from slu.kaldi.archives import read_vectors
from slu.kaldi.tables import read_table, write_table


def tone(rate, seconds=1.0, hertz=440):
    return 0.3 * np.sin(2 * np.pi * hertz * np.arange(round(rate * seconds)) / rate)


@pytest.mark.parametrize(
    ("name", "rate", "channels"), [("a.wav", 8000, 1), ("a b.wav", 44100, 2), ("声.flac", 22050, 2)]
)
def test_other_rates_channels_and_formats(tmp_path, name, rate, channels):
    soundfile.write(tmp_path / name, np.tile(tone(rate)[:, None], channels), rate)
    samples = read_audio(tmp_path / name).at(16000)
    assert np.allclose(samples[500:-500], tone(16000)[500:-500], atol=2e-3)


def test_integer_samples_are_scaled():
    audio = Audio.of(np.tile((tone(8000) * 32768).astype(np.int16)[:, None], 2), 8000)
    assert np.allclose(audio.samples, tone(8000), atol=1e-4)


def test_a_pipe_with_segments(tmp_path, write):
    soundfile.write(tmp_path / "long one.flac", np.r_[tone(8000), tone(8000, 1, 880)], 8000)
    write("wav.scp", f"r cat {shlex.quote(str(tmp_path / 'long one.flac'))} |\n")
    write("segments", "a r 0 0.5\nb r 1.0 -1\nc r 1 9\n")
    recordings = dict(Recordings(tmp_path).each())
    assert np.allclose(recordings["a"].samples, tone(8000, 0.5), atol=1e-3)
    assert np.allclose(recordings["b"].samples, tone(8000, 1, 880), atol=1e-3)
    assert len(recordings["c"].samples) == 0


def test_bad_recordings_are_reported_and_most_of_a_set_is_an_error(tmp_path, write, caplog):
    soundfile.write(tmp_path / "good.wav", tone(8000), 8000)
    bad = f"x {write('bad.wav', 'not audio')}\ny false |\nz {tmp_path}/absent.wav\n"
    write("wav.scp", "".join(f"{key} {tmp_path}/good.wav\n" for key in "abc") + bad)
    lengths = [len(audio.samples) for _, audio in Recordings(tmp_path).each()]
    assert lengths == [8000, 8000, 8000, 0, 0, 0]
    assert [record.levelname for record in caplog.records] == ["WARNING"] * 3
    assert "cannot read this as audio" in caplog.text
    # A job whose share is all bad goes by the whole set.
    assert len(list(Recordings(tmp_path).each(["x", "y"]))) == 2
    write("wav.scp", "".join(f"{key} {tmp_path}/good.wav\n" for key in "ab") + bad)
    for share in (None, ["x"]):
        with pytest.raises(InputError, match=r"3 of 5 utterances of .* could not be read"):
            list(Recordings(tmp_path).each(share))


@pytest.mark.parametrize("length", [0, 0x7FFFF000, 0xFFFFFFFF])
def test_a_piped_wav_that_does_not_know_its_length(length, tmp_path, write):
    soundfile.write(tmp_path / "a.wav", tone(8000), 8000)
    whole, declared = (tmp_path / "a.wav").read_bytes(), length.to_bytes(4, "little")
    piped = write("piped", whole[:4] + declared + whole[8:40] + declared + whole[44:])
    write("wav.scp", f"a cat {shlex.quote(str(piped))} |\n")
    assert np.allclose(Recordings(tmp_path).read("a").samples, tone(8000), atol=1e-3)


def test_a_copied_directory_reads_its_own_recordings(tmp_path, write):
    old, new = tmp_path / "old", tmp_path / "new"
    write_recordings(old, [("a", Audio.of(tone(8000), 8000))], old)
    shutil.copytree(old, new)
    original = read_table(new / "wav.scp")["a"]
    soundfile.write(original, tone(8000, 2), 8000)
    assert len(Recordings(new).read("a").samples) == 8000
    for folder, seconds in ((old, 3), (new, 4)):
        soundfile.write(folder / "wav/mine.wav", tone(8000, seconds), 8000)
    write("new/wav.scp", f"a {old}/wav/mine.wav\n")
    assert len(Recordings(new).read("a").samples) == 3 * 8000


@pytest.mark.parametrize("speakers", [1, 5])
def test_merged_shards_equal_one_dump(speech, tmp_path, speakers):
    keys = read_table(shutil.copy(speech / "wav.scp", tmp_path))
    write_table(tmp_path / "utt2spk", {key: f"s{n % speakers}" for n, key in enumerate(keys)})
    settings, shards = FeatureSettings(speeds=(0.9, 1.0)), [tmp_path / name for name in "abc"]
    dump_features(tmp_path, tmp_path / "whole", settings)
    for number, shard in enumerate(shards, 1):
        dump_features(tmp_path, shard, settings, share=(number, 3))
    merge_features(shards, tmp_path / "merged")
    for name in ("feats.scp", "cmvn.scp"):
        whole, merged = (read_vectors(tmp_path / each / name) for each in ("whole", "merged"))
        assert list(whole) == list(merged)
        assert all(np.allclose(whole[key], merged[key], atol=1e-3) for key in whole)
    assert read_table(tmp_path / "merged/utt2uniq") == read_table(tmp_path / "whole/utt2uniq")


def test_a_recording_of_hours_is_refused(tmp_path):
    soundfile.write(tmp_path / "long.wav", np.zeros(360_100), 100)
    with pytest.raises(InputError, match="limit of 3600 s"):
        read_audio(tmp_path / "long.wav")


def test_filterbanks_match_another_port_of_kaldi():
    kaldi = pytest.importorskip("torchaudio.compliance.kaldi")
    import torch

    samples = np.random.default_rng(1).uniform(-0.5, 0.5, 8000).astype(np.float32)
    theirs = kaldi.fbank(torch.tensor(samples)[None] * 32768, num_mel_bins=40, subtract_mean=True)
    assert np.allclose(filterbanks(Audio(samples, 16000), FeatureSettings()), theirs, atol=0.02)


def test_speed_perturbation_and_cmvn(speech, tmp_path):
    dump_features(speech, tmp_path, FeatureSettings(speeds=(0.9, 1.0), subtract_mean=False))
    feats, stats = (read_vectors(tmp_path / f"{name}.scp") for name in ("feats", "cmvn"))
    assert len(feats["sp0.9-u01"]) == pytest.approx(len(feats["u01"]) / 0.9, abs=2)
    assert read_table(tmp_path / "utt2uniq")["sp0.9-u01"] == "u01"
    sums, squares = stats["u01"][:, :-1] / stats["u01"][0, -1]
    assert np.allclose(sums, feats["u01"].mean(axis=0), atol=1e-3)
    assert np.allclose(squares - sums**2, feats["u01"].var(axis=0), atol=1e-2)


def test_noise_is_mixed_at_the_ratio_asked_for():
    speech, rng = tone(16000, 2.048), np.random.default_rng(0)
    added = mix(speech, tone(16000, 0.5, 1000), 6, rng) - speech
    assert 20 * np.log10(speech.std() / added.std()) == pytest.approx(6, abs=0.1)


def test_synthesis_is_varied_and_repeatable(speech, shell, tmp_path):
    def names(out):
        shell("slu", "synthesise", speech, out, "--lang", speech / "lang")
        return sorted(path.name for path in out.glob("wav/*"))

    first = names(tmp_path / "first")
    assert len(first) == 16
    assert names(tmp_path / "second") == first


@pytest.mark.parametrize(("text", "language"), [("去重庆", "zh"), ("a b 12", "en"), ("hola", "es")])
def test_more_text_gives_more_speech(text, language):
    once, often = (synthesise(f"{text} " * n, language, VoiceSettings()) for n in (1, 8))
    assert len(often.samples) > 2 * len(once.samples)


def test_no_voice_is_in_two_sets():
    names = " ".join(VOICES.values()).split()
    assert len(set(names)) == len(names)
