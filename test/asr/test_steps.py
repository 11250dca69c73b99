"""The audio steps by hand, on a plain Kaldi directory."""

import shutil

import pytest

from slu.kaldi.archives import read_vectors
from slu.kaldi.nbest import read_nbest
from slu.kaldi.tables import read_table, write_table

pytestmark = pytest.mark.slow


def test_each_audio_step_by_hand(speech, tiny_config, root, shell, write, tmp_path):
    keys = read_table(speech / "text")
    write_table(tmp_path / "set/utt2spk", {key: key for key in keys})
    for name in ("text", "wav.scp"):
        shutil.copy(speech / name, tmp_path / "set")
    write("asr.yaml", f"{{epochs: 1, config: '{tiny_config}'}}")
    write("lm.yaml", "epochs: 1")
    write("search.yaml", "{beam: 2, bias_weight: 0.5}")
    lang = speech / "lang"

    def step(name, *words):
        shell(root / "local" / f"{name}.sh", *words, cwd=tmp_path)

    step("make_fbank", "--shard-size", 10, "set", "fbank")
    assert read_vectors(tmp_path / "fbank/feats.scp").keys() == keys.keys()
    step("train_asr", "--config", "asr.yaml", lang, "set", "fbank", "set", "fbank", "asr")
    step("train_lm", "--config", "lm.yaml", lang, "set", "set", "lstm")
    step("train_lm", "--type", "trigram", lang, "set", "set", "trigram")
    step("decode_asr", "--config", "search.yaml", "--bias", "trigram", "asr", lang, "set", "hyps")
    assert "score.bias" in {path.name for path in (tmp_path / "hyps").iterdir()}
    step("rescore", "--lm", "lstm", lang, "set", "hyps", "set", "hyps", "rescored")
    assert read_nbest(tmp_path / "rescored").keys() == keys.keys()
    step("dump_encoder", "asr", lang, "set", "encoder")
    assert read_vectors(tmp_path / "encoder/feats.scp").keys() == keys.keys()
