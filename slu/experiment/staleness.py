"""Whether a step's output is current, and if not, why."""

import os
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from slu.errors import InputError
from slu.experiment.fingerprints import fingerprint, input_files, is_output, some
from slu.experiment.scripts import called_scripts
from slu.experiment.stamps import OUT, Stamp, Step, located, portable
from slu.kaldi.tables import named_files
from slu.schema import read_yaml

COMMAND = "the command"
MISSING = "it is missing"
FORCED = "--force asks for it"


def _flatten(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


@cache
def _read_settings(path: str, content: str) -> dict[str, Any]:
    return read_yaml(path)


def _settings(step: Step) -> dict[str, Any]:
    """Return the values in the step's settings files, by their dotted names."""
    found: dict[str, Any] = {}
    for path in filter(os.path.exists, step.settings):
        written = _read_settings(path, fingerprint(path, None).digest)
        chosen = {key: each for key, each in written.items() if not step.keys or key in step.keys}
        for name, value in _flatten(chosen):
            while name in found:
                name += "'"
            found[name] = value
    return found


def _portable_value(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_portable_value, value))
    return portable(value) if isinstance(value, str) else value


def _named_files(step: Step, settings: Mapping[str, Any]) -> list[str]:
    """Return the files that the command's words name, and the data that the settings name."""
    values = (v for each in settings.values() for v in (each if isinstance(each, list) else [each]))
    words = [*step.command, *(each for each in values if "/" in str(each) and each[-3:] != ".sh")]
    named = [word for word in words if isinstance(word, str) and os.path.isfile(word)]  # noqa: PTH113
    return [word for word in [*named, *called_scripts(step.command)] if word not in step.settings]


def _input_files(step: Step, others: list[str]) -> Iterator[str]:
    output = step.directory.absolute()
    for path in map(Path, dict.fromkeys([*step.inputs, *step.optional, *others])):
        # An output does not include those nested in it, nor does a folder that holds this step's.
        is_plain = path.is_dir() and not any(map(is_output, [path, *path.parents]))
        yield from input_files(path, is_plain and not output.is_relative_to(path.absolute()))
    for table in filter(Path.exists, map(Path, step.recordings)):
        yield from map(str, [table, *named_files(table).values()])


def new_stamp(step: Step, old: Stamp | None, discovered: list[str]) -> Stamp:
    """Record the step's settings and inputs as they are now. `old` saves reading files again."""
    settings, known, inputs = _settings(step), old.inputs if old else {}, {}
    for file in _input_files(step, [*_named_files(step, settings), *map(located, discovered)]):
        inputs[portable(file)] = fingerprint(file, known.get(portable(file)))
    words = ["SETTINGS" if word in step.settings else word for word in step.command]
    settings = {name: _portable_value(value) for name, value in settings.items()}
    settings["the step's version"] = step.version
    settings[COMMAND] = words if step.pinned else _portable_value(words)
    return Stamp(settings, inputs, step=step.map_paths(portable), discovered=discovered)


def why_stale(step: Step, force: str = "", refresh: bool = False) -> str | None:
    """Return why the step must run, or None if its output is current.

    `force` names a run, and makes stale whatever another run made. With `refresh`, inputs that were
    only touched or copied are recorded anew, so that they need not be read next time.
    """
    old = Stamp.read(step.directory)
    if not old:
        is_taken = step.directory.exists() and not step.shared
        return "it was not made by this step" if is_taken else MISSING
    if force and old.run != force:
        return FORCED
    if not old.step:
        return "an earlier release made it"
    new = new_stamp(step, old, old.discovered)
    if changed := old.changes(new):
        return f"{some(changed)} changed"
    if lost := old.lost(step.directory):
        return f"its {lost[0]} is missing"
    if refresh and old.inputs != new.inputs:
        old.inputs = new.inputs
        old.write(step.directory)
    return None


def check(step: Step) -> None:
    """Refuse a step that lacks an input, or that would displace one."""
    output = step.directory.parent.resolve() / step.directory.name
    if not any(OUT in word for word in step.command):
        raise InputError(f"the command must write into {OUT}, which becomes {step.output}.")
    if Path.cwd().is_relative_to(os.path.normpath(output)):
        raise InputError(f"the output {step.output} holds the current directory. Name another.")
    given = [*step.inputs, *step.settings, *step.recordings]
    for path in given:
        if not Path(path).exists():
            remedy = " An earlier stage makes it." * path.startswith(("data/", "dump/", "exp/"))
            raise InputError(f"{step.output} needs {path}, which is missing.{remedy}")
    for path in [*given, *step.optional, *_named_files(step, {})]:
        if not step.shared and Path(path).resolve().is_relative_to(output):
            raise InputError(f"the output {step.output} holds the input {path}. Name another.")
