"""What Python tells run.sh: variables to loop over, and settings files to pass on."""

import logging
import shlex
import zlib
from collections.abc import Mapping
from pathlib import Path

from slu.experiment.replacing import move_aside
from slu.files import read_text, write_lines
from slu.schema import to_yaml

log = logging.getLogger(__name__)

type Words = str | int | Path | list[str]
type Variables = dict[str, Words | tuple[str, ...] | Mapping[str, Words]]


def _word(value: Words) -> str:
    return shlex.quote(" ".join(value) if isinstance(value, list) else str(value))


def assignments(variables: Variables) -> str:
    """Write a list as one string of words, a tuple as an array, a mapping as an associative one."""
    lines = []
    for name, value in variables.items():
        if isinstance(value, tuple):
            lines.append(f"{name}=({shlex.join(value)})")
        elif isinstance(value, Mapping):
            pairs = " ".join(f"[{shlex.quote(key)}]={_word(each)}" for key, each in value.items())
            lines.append(f"declare -gA {name}=({pairs})")
        else:
            lines.append(f"{name}={_word(value)}")
    return "\n".join(lines)


def _signed(text: str) -> str:
    return f"# run.sh writes this from the recipe's conf/. {zlib.crc32(text.encode()):08x}\n{text}"


def write_settings(directory: Path, files: Mapping[str, object]) -> None:
    """Write each file that differs. One that was edited by hand is moved aside first."""
    for name, settings in files.items():
        path, new = directory / f"{name}.yaml", _signed(to_yaml(settings))
        old = read_text(path) if path.exists() else ""
        if old and old != _signed(old.partition("\n")[2]):
            moved = move_aside(path, path, [])
            log.warning("%s. Put your change into the recipe's conf/recipe.yaml", moved)
        if old != new:
            write_lines(path, new.splitlines())
