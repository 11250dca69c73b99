"""`model.json`: what a trained system is. With `lang/` and the system's files, it is a model."""

from pathlib import Path
from typing import Any

import msgspec

from slu.domain.privacy import without_paths
from slu.errors import InputError
from slu.files import read_json, write_json
from slu.graph.settings import InputSettings
from slu.packed.groups import Grouping
from slu.packed.systems import KINDS
from slu.schema import convert

FILE = "model.json"
FORMAT = 2


class TunedInput(msgspec.Struct):
    """How an input's hypotheses are combined, and what was tuned for it.

    `parameters` are the system's own, and `confidence` has the scales of a whole meaning's.
    """

    settings: InputSettings
    parameters: dict[str, float] = {}
    confidence: dict[str, float] = {}


class Description(msgspec.Struct):
    """The contents of `model.json`. `Model.parse` uses the first of `inputs`."""

    name: str
    kind: str
    seed: int
    settings: dict[str, Any]
    inputs: dict[str, TunedInput]
    grouping: Grouping = msgspec.field(default_factory=Grouping)
    format: int = FORMAT

    @classmethod
    def read(cls, directory: Path) -> "Description":
        if not (directory / FILE).is_file():
            raise InputError(
                f"{directory} is not a model: it has no {FILE}. Stage 13 packs exp/model."
            )
        written = read_json(directory / FILE)
        if isinstance(written, dict) and written.get("format") not in range(1, FORMAT + 1):
            raise InputError(
                f"{directory} has model format {written.get('format')}, and this slu reads "
                f"formats up to {FORMAT}. Upgrade slu."
            )
        description = convert(written, cls, directory / FILE)
        if description.kind not in KINDS or not description.inputs:
            raise InputError(f"{directory / FILE} has an unknown kind of system, or no input.")
        return description

    def write(self, directory: Path) -> None:
        write_json(directory / FILE, without_paths(msgspec.to_builtins(self)))

    def typed_settings(self) -> Any:
        return convert(self.settings, KINDS[self.kind].settings, FILE)
