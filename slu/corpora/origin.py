"""How a prepared corpus came about, which its tables do not show."""

from pathlib import Path

import msgspec

from slu.files import read_json, write_json
from slu.schema import convert

FILE = "origin.json"


class Origin(msgspec.Struct, frozen=True):
    """The contents of `origin.json`. The defaults hold for data that has no such file."""

    # The sets that were split off `train`.
    split_off: list[str] = []
    # The sets whose every utterance was generated from templates.
    generated: list[str] = []
    drafted_ontology: bool = False
    # Neither an ontology nor an option gave the language.
    assumed_language: bool = False
    # The split-off sets that the packed model learns from, after they have been scored.
    put_back: list[str] = []

    @classmethod
    def load(cls, directory: Path) -> "Origin":
        path = directory / FILE
        return convert(read_json(path), cls, path) if path.exists() else cls()

    def save(self, directory: Path) -> None:
        write_json(directory / FILE, msgspec.to_builtins(self))
