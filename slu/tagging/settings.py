"""The settings of a tagger. conf/tagger.yaml explains each."""

from typing import Annotated, Literal

from msgspec import Meta

from slu.schema import Count, Positive, Settings, Share, Weight

Rate = Annotated[float, Meta(gt=0, le=1)]
BILM = "bilm"


class EmbeddingSettings(Settings, frozen=True):
    """The bidirectional language model. With no `text`, it reads the training text and lexicons."""

    text: list[str] = []
    hidden: Positive = 128
    epochs: Positive = 4
    batch_size: Positive = 64
    learning_rate: Rate = 0.005
    vocabulary: Positive = 30_000


class NetworkSettings(Settings, frozen=True):
    """All that training reads. Systems that agree on it share one network."""

    decoder: Literal["softmax", "crf", "focus"] = "crf"
    embedding_size: Positive = 100
    hidden: Positive = 128
    embeddings: str = "none"
    subwords: bool = True
    lexicon_features: bool = False
    lexicon_dropout: Share = 0.0
    context: bool = True
    acoustic: Literal["none", "last", "max", "mean", "all"] = "none"
    train_on: Annotated[tuple[str, ...], Meta(min_length=1)] = ("transcript",)
    train_sets: Annotated[tuple[str, ...], Meta(min_length=1)] = ("train",)
    substitution: Share = 0.0
    dropout: Share = 0.5
    word_dropout: Share = 0.05
    learning_rate: Rate = 0.004
    weight_decay: Weight = 0.0
    averaging: Share = 0.99
    clip: Weight = 5.0
    batch_size: Positive = 32
    epochs: Positive = 30
    patience: Count = 5


class TaggerSettings(NetworkSettings, frozen=True):
    error_elimination: bool = False
    beam: Positive = 4
    paths: Positive = 10
