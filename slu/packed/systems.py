"""The table of system kinds. A new kind is one module and one line here."""

import importlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from slu.concepts.settings import ConceptSettings
from slu.errors import InputError
from slu.linking.settings import LinkerSettings, RuleSettings
from slu.schema import Settings
from slu.tagging.settings import TaggerSettings

if TYPE_CHECKING:
    from slu.corpora.utterances import System


class Kind(NamedTuple):
    """A kind of system. Raise `version` when a change to the code makes trained systems stale."""

    settings: type[Settings]
    location: str
    version: int = 1

    def load(self) -> "type[System]":
        module, _, name = self.location.partition(":")
        system: type[System] = getattr(importlib.import_module(module), name)
        return system


def refuse_unused(settings: Any, written: Mapping[str, Any], where: str) -> None:
    """Refuse a key of a system's own entry that has no effect in `settings`.

    `written` leaves out the defaults and the base entries, since those serve other systems too.
    """
    for key, reason in settings.unused().items():
        *section, name = key.split(".")
        entry = (written.get(section[0]) or {}) if section else written
        if entry.get(name) is not None:
            raise InputError(f"{where}: '{key}' has no effect, because {reason}. Take it out.")


KINDS = {
    "rule": Kind(RuleSettings, "slu.linking.rule:RuleSystem", version=4),
    "tagger": Kind(TaggerSettings, "slu.tagging.system:TaggerSystem", version=6),
    "concepts": Kind(ConceptSettings, "slu.concepts.system:ConceptSystem", version=5),
    "linker": Kind(LinkerSettings, "slu.linking.system:LinkerSystem", version=11),
}
