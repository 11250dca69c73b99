"""The settings of the systems in this package. docs/configuration.md explains each."""

from typing import Annotated, Literal

from msgspec import Meta

from slu.schema import Positive, Settings
from slu.tagging.settings import Names, NetworkSettings, Rate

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


class LinkerSettings(NetworkSettings, frozen=True):
    lexicon_features: bool = True
    train_on: Names = ("transcript", "recognised")
    folds: Annotated[int, Meta(ge=2, le=50)] = 4
    kept_networks: Positive | None = None
    beam: Positive = 4
    paths: Positive = 10
    without: tuple[Evidence, ...] = ()
    trees: Positive = 400
    leaves: Annotated[int, Meta(ge=2, le=1000)] = 15
    shrinkage: Rate = 0.06
    threshold: Rate | None = None

    def unused(self) -> dict[str, str]:
        reasons = super().unused()
        if (self.kept_networks or 0) > self.folds:
            reasons["kept_networks"] = f"there are only {self.folds} folds, each with one network"
        return reasons
