"""The settings of a tagger. docs/configuration.md explains each."""

from typing import Annotated, Literal

from msgspec import Meta

from slu.domain.languages import family
from slu.schema import Count, Positive, Settings, Share, Weight

Rate = Annotated[float, Meta(gt=0, le=1)]
Names = Annotated[tuple[str, ...], Meta(min_length=1)]
BILM, AUTO = "bilm", "auto"


def default_encoder(language: str) -> str:
    is_english = family(language) == "en"
    name = "all-MiniLM-L6-v2" if is_english else "paraphrase-multilingual-MiniLM-L12-v2"
    return f"sentence-transformers/{name}"


# A CRF and the concept decoder score each pair of labels, and so grow as their square.
MOST_PAIRED_LABELS = 200


class EmbeddingSettings(Settings, frozen=True):
    """The bidirectional language model. With no `text`, it reads the training text and lexicons."""

    text: list[str] = []
    hidden: Positive = 128
    epochs: Positive = 6
    batch_size: Positive = 64
    learning_rate: Rate = 0.005
    vocabulary: Positive = 30_000


class Adaptation(Settings, frozen=True):
    """Domain adaptation, from other domains' data directories (`sources`) or a packed `model`."""

    method: Literal["none", "finetune", "adversarial"] = "none"
    sources: tuple[str, ...] = ()
    model: str = ""
    adversary: Weight = 0.1

    def __post_init__(self) -> None:
        given = bool(self.sources) + bool(self.model)
        if given != (self.method != "none") or (self.model and self.method == "adversarial"):
            raise ValueError(
                "give method: finetune with a model or sources, or adversarial with sources"
            )


class PretrainedEncoder(Settings, frozen=True):
    """A Hugging Face encoder in place of the BLSTM. Its embeddings are not trained."""

    model: str = AUTO
    learning_rate: Rate = 5e-5
    frozen_layers: Count = 0


class NetworkSettings(Settings, frozen=True):
    """The settings that a network's training reads. Systems that agree on them share networks."""

    decoder: Literal["softmax", "crf", "focus"] = "crf"
    encoder: PretrainedEncoder | None = None
    embedding_size: Positive = 100
    hidden: Positive = 128
    embeddings: str = BILM
    subwords: bool = True
    lexicon_features: bool = False
    lexicon_dropout: Share = 0.3
    context: bool = True
    acoustic: Literal["none", "last", "max", "mean", "all"] = "none"
    adapt: Adaptation = Adaptation()
    train_on: Names = ("transcript",)
    train_sets: Names = ("train",)
    train_limit: Count = 0
    substitution: Share = 0.3
    dropout: Share = 0.5
    word_dropout: Share = 0.05
    learning_rate: Rate = 0.004
    weight_decay: Weight = 0.0
    averaging: Share = 0.99
    clip: Weight = 5.0
    batch_size: Positive = 32
    epochs: Positive = 25
    patience: Count = 5

    def __post_init__(self) -> None:
        if "valid" in self.train_sets:
            raise ValueError(
                "train_sets cannot hold valid, which picks the epochs, the thresholds and the "
                "system to pack. Take it out"
            )

    def unused(self) -> dict[str, str]:
        """Return the keys that the other settings leave without effect, each with the reason."""
        reasons = {}
        if self.encoder:
            reasons["hidden"] = "the encoder takes the place of the BLSTM"
        if not self.lexicon_features:
            reasons["lexicon_dropout"] = "lexicon_features is false"
        if self.adapt.method != "adversarial":
            reasons["adapt.adversary"] = "the method is not adversarial"
        if self.decoder != "focus":
            reasons["beam"] = "only the focus decoder has a beam"
        return reasons

    def network(self) -> "NetworkSettings":
        """Return only the network's settings, without those of the system."""
        names = NetworkSettings.__struct_fields__
        return NetworkSettings(**{name: getattr(self, name) for name in names})


class SystemSettings(NetworkSettings, frozen=True):
    """The settings of every system that has a network."""

    beam: Positive = 4
    paths: Positive = 10
    rejection: Share = 0.6


class TaggerSettings(SystemSettings, frozen=True):
    error_elimination: bool = False
    ensemble: Positive = 1
