"""The settings of the systems in this package."""

from slu.schema import Settings


class RuleSettings(Settings, frozen=True):
    train_on: tuple[str, ...] = ("transcript",)
