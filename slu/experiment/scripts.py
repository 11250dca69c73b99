"""Finding the scripts that a script calls, so that editing one makes its step stale."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

_SUFFIXES = (".sh", ".bash", ".py", ".pl", ".awk", ".sed", ".yaml", ".yml")
# These say where things run, and do not change a result.
_PLACES = ("path.sh", "cmd.sh")
_LARGEST = 1 << 20
_NAME = re.compile(r"[\w./+-]+")


def _is_script(path: Path) -> bool:
    if not os.path.isfile(path) or path.stat().st_size > _LARGEST:  # noqa: PTH113
        return False
    with path.open("rb") as stream:
        return path.suffix in _SUFFIXES or stream.read(2) == b"#!"


def _mentioned(script: Path) -> Iterator[Path]:
    """List the scripts that one names. What stands before a slash may be a variable, so is cut."""
    roots = [Path(root) for name in ("SLU_RECIPE", "SLU_ROOT") if (root := os.environ.get(name))]
    folders = [script.parent, *roots, *(root / "local" for root in roots)]
    lines = script.read_text(errors="replace").splitlines()
    code = "\n".join(line for line in lines if not line.lstrip().startswith("#"))
    for word in set(_NAME.findall(code)):
        parts = word.split("/")
        tails = ["/".join(parts[start:]) for start in range(len(parts))]
        paths = [folder / tail for tail in tails for folder in folders]
        paths += [script.with_name(f"{word.split('.')[0]}.py")] if "/" not in word else []
        if found := next(filter(_is_script, paths), None):
            yield Path(os.path.normpath(found))


def called_scripts(command: Sequence[str]) -> list[str]:
    """Return the scripts among a command's words, those that they name, and so on."""
    if command[0] == "slu":
        return []
    program = Path(shutil.which(command[0]) or "")
    words = [program] if program.parent.name == "local" else []
    pending, found = list(filter(_is_script, [*words, *map(Path, command)])), set[Path]()
    while pending:
        if (script := pending.pop()) not in found and script.name not in _PLACES:
            found.add(script)
            pending += _mentioned(script) if script.suffix not in (".yaml", ".yml") else ()
    return sorted(map(str, found))
