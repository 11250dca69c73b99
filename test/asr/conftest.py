from pathlib import Path

import pytest

from slu.asr.audio import write_recordings
from slu.asr.features import dump_features
from slu.asr.settings import FeatureSettings, VoiceSettings
from slu.asr.synthesis import synthesise
from slu.domain.ontology import Ontology
from slu.kaldi.tables import write_table

WORDS = ["go", "stop", "left", "right", "go left", "go right", "no", "stop now"]


@pytest.fixture(scope="session")
def tiny_config():
    return Path(__file__).with_name("tiny_asr.yaml")


@pytest.fixture(scope="session")
def speech(tmp_path_factory):
    """A data directory of 16 short commands, with `fbank/` and `lang/` inside it."""
    data = tmp_path_factory.mktemp("speech")
    texts = {f"u{number:02}": text for number, text in enumerate(WORDS * 2)}
    write_table(data / "text", texts)
    spoken = ((key, synthesise(text, "en", VoiceSettings(), key)) for key, text in texts.items())
    write_recordings(data, spoken, data)
    dump_features(data, data / "fbank", FeatureSettings())
    Ontology("en").save(data / "lang")
    return data


@pytest.fixture(scope="session")
def train(speech, tiny_config):
    from slu.asr.training import Run, Speech, train_recogniser
    from slu.asr.units import Units
    from slu.kaldi.tables import read_table

    def train(out, epochs, pieces=None, device="cpu"):
        data = Speech(speech / "fbank", read_table(speech / "text"))
        units = Units.learn(WORDS, pieces)
        run = Run(out, out, epochs, ngpu=int(device == "cuda"))
        train_recogniser(tiny_config, [data], data, units, 40, run)
        return out

    return train


@pytest.fixture(scope="session")
def trained(train, tmp_path_factory):
    return train(tmp_path_factory.mktemp("asr"), 6)
