"""Finding out which toolkit a file or a folder was written for, and importing it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from slu.domain.languages import language_code
from slu.errors import InputError
from slu.files import read_json
from slu.importing import alexa, home_assistant, rasa, rhino, snips
from slu.importing.draft import Draft
from slu.schema import read_yaml_documents

# Each module has `claims(document) -> bool` and `read(documents, draft)`.
TOOLKITS = {
    "Rasa's NLU YAML": rasa,
    "a Snips dataset": snips,
    "an Alexa interaction model": alexa,
    "a Rhino context": rhino,
    "Home Assistant's sentences": home_assistant,
}
_SUFFIXES = (".yaml", ".yml", ".json")
# What lies in a project beside its training data.
_OTHER_FOLDERS = ("node_modules", "tests", "venv")


def _files(source: Path) -> Iterator[Path]:
    for folder, folders, names in source.walk():
        folders[:] = sorted(n for n in folders if n[0] != "." and n not in _OTHER_FOLDERS)
        yield from (
            folder / n for n in sorted(names) if n[0] != "." and n.lower().endswith(_SUFFIXES)
        )


def _documents(path: Path) -> list[dict[str, Any]]:
    found = [read_json(path)] if path.suffix.lower() == ".json" else read_yaml_documents(path)
    return [each for each in found if isinstance(each, dict)]


def import_domain(source: Path, language: str | None) -> tuple[list[str], list[str]]:
    """Return the lines of a domain file, and notes on what had no counterpart."""
    if not source.exists():
        raise InputError(f"there is no {source}.")
    files = {path: _documents(path) for path in (_files(source) if source.is_dir() else [source])}
    documents = [each for own in files.values() for each in own]
    names = [name for name, kit in TOOLKITS.items() if any(map(kit.claims, documents))]
    if len(names) != 1:
        found = (
            f"holds both {' and '.join(names)}" if names else f"is none of: {', '.join(TOOLKITS)}"
        )
        raise InputError(f"{source} {found}. Name the file or the folder of one.")
    kit = TOOLKITS[names[0]]
    stated = {each["language"] for each in documents if isinstance(each.get("language"), str)}
    # Alexa names a model's file by its locale.
    own = (path.stem for path, each in files.items() if any(map(kit.claims, each)))
    stated |= {stem[:2] for stem in own if re.fullmatch("[a-z]{2}-[A-Z]{2}", stem)}
    if len(stated) > 1:
        raise InputError(
            f"{source} has the languages {', '.join(sorted(stated))}. Name one's files."
        )
    draft = Draft(language or next(iter(stated), None))
    if not draft.language:
        draft.note("the language is taken to be English. If it is not, change `language`")
    kit.read(documents, draft)
    code = language_code(draft.language or "en")
    return list(draft.lines(source, code)), list(draft.notes)
