"""The settings of the systems in this package. docs/configuration.md explains each."""

from typing import Annotated, Literal

from msgspec import Meta

from slu.schema import Positive, Settings
from slu.tagging.settings import Names, Rate, SystemSettings

type Evidence = Literal[
    "tagger",
    "ngrams",
    "sound",
    "confusions",
    "memory",
    "rivals",
    "concepts",
    "grammar",
    "spelling",
    "unlisted",
]


class RuleSettings(Settings, frozen=True):
    train_on: tuple[str, ...] = ("transcript",)

    def __post_init__(self) -> None:
        if self.train_on != ("transcript",):
            raise ValueError("the rule system learns from labels alone. Take train_on out")

    def unused(self) -> dict[str, str]:
        return {}


class LinkerSettings(SystemSettings, frozen=True):
    lexicon_features: bool = True
    train_on: Names = ("transcript", "recognised")
    folds: Annotated[int, Meta(ge=2, le=50)] = 4
    without: tuple[Evidence, ...] = ()
    trees: Positive = 400
    leaves: Annotated[int, Meta(ge=2, le=1000)] = 15
    shrinkage: Rate = 0.06
    threshold: Rate | None = None
