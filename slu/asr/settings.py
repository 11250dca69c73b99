"""The `asr` section of a run's configuration. By default no audio stage applies."""

from typing import Annotated, Literal

import msgspec

from slu.domain.languages import family
from slu.errors import InputError, suggest
from slu.schema import Count, Positive, Settings, Share, Weight

RESCORED = "rescored"
FRONT_END = "asr/listener.json"
# The files that mark a recogniser's folder as Hugging Face's, and as exported.
HUB_CONFIG, LAYOUT = "config.json", "recogniser.json"
# A longer recording is recognised in pieces. Silence of the second length ends an utterance.
LONGEST_SECONDS, PAUSE_SECONDS = 30, 1.0

Name = Annotated[str, msgspec.Meta(pattern=r"^[\w-]+$")]
Sets = Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
Speed = Annotated[float, msgspec.Meta(ge=0.5, le=2)]
Noise = Literal["steady", "clatter", "babble"]
Beam = Annotated[int, msgspec.Meta(ge=1, le=200)]


# Whisper-small is several times as fast as turbo, and errs little in these languages.
_WELL_KNOWN = "ca de es fr id it ja nl pl pt ru tr zh"


def default_recogniser(language: str) -> str:
    if family(language) == "en":
        return "nvidia/parakeet-ctc-0.6b"
    size = "small" if family(language) in _WELL_KNOWN.split() else "large-v3-turbo"
    return f"openai/whisper-{size}"


def default_voices(language: str) -> list[str]:
    return ["en_US-ljspeech-medium", "en_US-john-medium"] if family(language) == "en" else []


class FeatureSettings(Settings, frozen=True):
    """Kaldi's `compute-fbank-feats`. `speeds` perturb the sets that recognisers train on."""

    bins: Annotated[int, msgspec.Meta(ge=8, le=128)] = 40
    rate: Annotated[int, msgspec.Meta(ge=8000, le=48000)] = 16000
    subtract_mean: bool = True
    speeds: tuple[Speed, ...] = (1.0,)


class VoiceSettings(Settings, frozen=True):
    """How a set is synthesised. Each pair is a range, drawn from for each utterance.

    With `sentences` (a domain file, or `corpus`) the set is new, and has `count` of them.
    """

    sentences: str | None = None
    count: Annotated[int, msgspec.Meta(ge=1, le=999_999)] = 1000
    voices: Literal["train", "valid", "test"] = "train"
    words_a_minute: tuple[Positive, Positive] = (140, 210)
    pitch: tuple[Count, Count] = (30, 70)
    formants: tuple[Speed, Speed] = (1, 1)
    snr: tuple[float, float] = (20, 50)
    noises: Annotated[tuple[Noise, ...], msgspec.Meta(min_length=1)] = ("steady",)
    rooms: Share = 0.0
    margin: Annotated[float, msgspec.Meta(ge=0.1, le=10)] = 0.25
    piper: tuple[str, ...] = ()
    piper_share: Share = 0.8
    seed: Count = 0


class TrainingSettings(Settings, frozen=True):
    """A training. With `start` (a training, a folder or a Hugging Face name) it fine-tunes.

    `config`, `units` and `pieces` are for ESPnet, and the last three for Hugging Face models.
    """

    data: Sets = ("train",)
    valid: str = "valid"
    start: str | None = None
    config: str = "conf/asr_small.yaml"
    units: Literal["char", "bpe", "start"] = "char"
    pieces: Positive = 300
    epochs: Positive = 20
    seed: Count = 0
    learning_rate: Annotated[float, msgspec.Meta(gt=0, le=1)] = 3e-5
    batch_size: Positive = 8
    frozen_encoder: bool = False

    def check_kind(self, is_espnet: bool) -> None:
        """Refuse the keys that only the other kind of training reads."""
        keys = (
            ("learning_rate", "batch_size", "frozen_encoder") if is_espnet else ("config", "pieces")
        )
        changed = [key for key in keys if getattr(self, key) != getattr(TrainingSettings(), key)]
        if changed := changed + ["units"] * (not is_espnet and self.units == "bpe"):
            kind = "an ESPnet" if is_espnet else "a Hugging Face"
            raise InputError(f"'{changed[0]}' has no effect on {kind} training. Take it out.")


class LmSettings(Settings, frozen=True):
    """The LSTM language model. `units` names a training whose units it shares."""

    units: str | None = None
    config: str = "conf/asr_lm.yaml"
    epochs: Positive = 10
    seed: Count = 0


class SourceSettings(Settings, frozen=True):
    """A recogniser and its search. Of several values for a weight, `valid` picks one."""

    model: str
    beam: Beam = 10
    nbest: Beam = 10
    ctc_weight: list[Share] | Share = 0.5
    lm_weight: list[Weight] | Weight = 0.0
    bias_weight: list[Weight] | Weight = 0.0
    length_bonus: list[float] | float = 0.0
    gap_weight: list[Weight] | Weight = 1.0
    quantise: bool = True
    tuning_utterances: Positive = 200

    def choices(self) -> dict[str, list[float]]:
        weights = {
            "ctc": self.ctc_weight,
            "lm": self.lm_weight,
            "bias": self.bias_weight,
            "length": self.length_bonus,
            "gap": self.gap_weight,
        }
        return {
            name: (each or [0.0]) if isinstance(each, list) else [each]
            for name, each in weights.items()
        }

    def first_choice(self) -> dict[str, float]:
        """Return the middle value of each weight, where tuning starts."""
        return {name: values[len(values) // 2] for name, values in self.choices().items()}

    @property
    def is_tuned(self) -> bool:
        return any(len(values) > 1 for values in self.choices().values())

    def uses(self, scorer: str) -> bool:
        return any(self.choices()[scorer])


class RescoreSettings(Settings, frozen=True):
    """Li's 10+1 rescoring. `given` names a source whose 1-best joins the list."""

    source: Name
    given: str | None = None
    arpa: str | None = None


class AsrSettings(Settings, frozen=True):
    synthesis: dict[Name, VoiceSettings] = {}
    features: FeatureSettings = msgspec.field(default_factory=FeatureSettings)
    trainings: dict[Name, TrainingSettings] = {}
    lm_data: Sets = ("train",)
    lm: LmSettings | None = None
    sources: dict[Name, SourceSettings] = {}
    shard_size: Positive = 500
    feature_shard_size: Positive = 5000
    folds: Annotated[int, msgspec.Meta(ge=2, le=20)] = 2
    rescore: RescoreSettings | None = None
    encoder: str | None = None

    def names(self) -> list[str]:
        """Return the names of the sources that stages 6 and 7 make."""
        return [*self.sources, *([RESCORED] if self.rescore else [])]

    def __post_init__(self) -> None:
        for key, name, known in (
            ("rescore.source", self.rescore and self.rescore.source, self.sources),
            ("encoder", self.encoder, self.sources),
            ("lm.units", self.lm and self.lm.units, self.trainings),
        ):
            if name and name not in known:
                raise InputError(f"{key}: there is no '{name}'. {suggest(str(name), known)}")
        if RESCORED in self.sources:
            raise InputError(f"the source '{RESCORED}' is stage 7's. Choose another name.")
        for name, source in self.sources.items():
            if source.uses("lm") and not self.lm:
                raise InputError(f"the source '{name}' has an lm_weight. Add an 'lm' section.")
        for name, voice in self.synthesis.items():
            if not voice.sentences and voice.count != VoiceSettings().count:
                raise InputError(f"the set '{name}' has a 'count', which needs 'sentences'.")
        for name, training in self.trainings.items():
            if training.units != "bpe" and training.pieces != TrainingSettings().pieces:
                raise InputError(f"the training '{name}' has 'pieces', which needs 'units: bpe'.")
            if training.units == "start" and not training.start:
                raise InputError(f"the training '{name}' has 'units: start' and no 'start'.")
            if training.start in self.trainings and self.trainings[training.start].start:
                raise InputError(f"the training '{name}' must start from one that has no 'start'.")


class FrontEndSettings(Settings, frozen=True):
    """A packed model's audio settings. `mean` is used as the acoustic features of a text."""

    sources: list[Name]
    rescore: RescoreSettings | None = None
    encoder: Name | None = None
    mean: list[float] = []

    @property
    def given(self) -> str:
        return (self.rescore and self.rescore.given) or ""

    def directories(self) -> list[str]:
        """Return the names of the sources that are needed, the rescorer included."""
        names = [*self.sources, self.rescore and self.rescore.source, self.encoder]
        return [name for name in dict.fromkeys(names) if isinstance(name, str)]
