"""The table of system kinds. A new kind is one module and one line here."""

import importlib
from typing import TYPE_CHECKING, NamedTuple

from slu.concepts.settings import ConceptSettings
from slu.linking.settings import LinkerSettings, RuleSettings
from slu.schema import Settings
from slu.tagging.settings import TaggerSettings

if TYPE_CHECKING:
    from slu.corpora.utterances import System


class Kind(NamedTuple):
    """Raise `version` when a change to the code makes trained systems stale."""

    settings: type[Settings]
    location: str
    version: int = 1

    def load(self) -> "type[System]":
        module, _, name = self.location.partition(":")
        system: type[System] = getattr(importlib.import_module(module), name)
        return system


KINDS = {
    "rule": Kind(RuleSettings, "slu.linking.rule:RuleSystem", version=2),
    "tagger": Kind(TaggerSettings, "slu.tagging.system:TaggerSystem", version=2),
    "concepts": Kind(ConceptSettings, "slu.concepts.system:ConceptSystem", version=3),
    "linker": Kind(LinkerSettings, "slu.linking.system:LinkerSystem", version=7),
}
