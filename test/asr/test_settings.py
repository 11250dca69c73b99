"""A setting of the `asr` section that is accepted has an effect."""

import inspect

import pytest
from msgspec.structs import fields, replace

from slu.asr import bias_training
from slu.asr import settings as module
from slu.asr.audio import Recordings
from slu.asr.features import dump_features
from slu.asr.settings import AsrSettings, FeatureSettings, SourceSettings, VoiceSettings
from slu.asr.source import Parts, Source, Tuned
from slu.asr.synthesis import synthesise
from slu.domain.ontology import Ontology
from slu.errors import InputError
from slu.schema import Settings, convert

CHANGED = {
    FeatureSettings: {"bins": 23, "rate": 8000, "subtract_mean": False, "speeds": (0.9, 1.0)},
    VoiceSettings: {
        "voices": "test",
        "words_a_minute": (90, 100),
        "pitch": (80, 90),
        "snr": (0, 5),
        "seed": 1,
        "formants": (1.2, 1.2),
        "noises": ("clatter", "babble"),
        "rooms": 1,
        "margin": 2,
    },
    SourceSettings: {
        "beam": 2,
        "nbest": 2,
        "ctc_weight": 0.9,
        "lm_weight": 0.5,
        "bias_weight": 0.5,
        "length_bonus": 2.0,
    },
}
# Only the recipe's steps read these, so its tests cover them.
WIRING = {
    "VoiceSettings": "sentences count piper piper_share",
    "TrainingSettings": "data valid start config units pieces epochs seed learning_rate "
    "batch_size frozen_encoder",
    "LmSettings": "units config epochs seed",
    "SourceSettings": "model tuning_utterances gap_weight quantise",
    "RescoreSettings": "source given arpa",
    "AsrSettings": "synthesis features trainings lm_data lm sources shard_size feature_shard_size "
    "folds rescore encoder",
    # Packing writes these, and no user does.
    "FrontEndSettings": "sources rescore encoder mean",
}
CASES = [
    pytest.param(kind, field.name, id=f"{name}.{field.name}")
    for name, kind in inspect.getmembers(module, inspect.isclass)
    if issubclass(kind, Settings)
    for field in fields(kind)
    if field.name not in WIRING.get(name, "").split()
]


@pytest.fixture(scope="module")
def source_parts(trained, root, tmp_path_factory):
    from slu.asr.training import Run, train_lm
    from slu.asr.units import Units

    lm, bias = tmp_path_factory.mktemp("lm"), tmp_path_factory.mktemp("bias")
    train_lm(root / "conf/asr_lm.yaml", ["go left"], ["go"], Units.load(trained), Run(lm, lm, 1))
    bias_training.train(bias, [("go left", [])] * 3, Ontology("en"), set())
    return Parts(trained, lm, bias)


@pytest.mark.parametrize(("kind", "name"), CASES)
def test_each_setting_changes_the_output(kind, name, speech, tmp_path, request):
    def output(settings):
        if kind is VoiceSettings:
            return synthesise("go left", "en", settings).samples.tobytes()
        if kind is FeatureSettings:
            dump_features(speech, tmp_path, settings, share=(1, 16))
            return (tmp_path / "feats.ark").read_bytes()
        parts = request.getfixturevalue("source_parts")
        source = Source(parts, Tuned(settings, settings.first_choice()), Ontology("en"))
        return source.search(source.encode(Recordings(speech).read("u04")))

    default = kind("model") if kind is SourceSettings else kind()
    first = output(default)
    assert output(default) == first
    assert output(replace(default, **{name: CHANGED[kind][name]})) != first


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"trainings": {"a": {"pieces": 50}}}, "needs 'units: bpe'"),
        ({"synthesis": {"train": {"count": 5}}}, "needs 'sentences'"),
        ({"sources": {"a": {"model": "m", "lm_weight": 1}}}, "Add an 'lm' section"),
    ],
)
def test_a_setting_that_can_have_no_effect_is_refused(written, message):
    with pytest.raises(InputError, match=message):
        convert(written, AsrSettings, "asr")
