"""Putting a finished output in its place. Only what a step wrote, unchanged, is ever deleted."""

import os
import shutil
from itertools import count
from pathlib import Path

from slu.experiment.fingerprints import LOG, STAMP, Fingerprints, differences, some
from slu.experiment.stamps import Stamp, Step, edits, entry_of

ASIDE = Path("old")


def beside(directory: Path, suffix: str) -> Path:
    return directory.with_name(f".{directory.name}.{suffix}")


def move_aside(path: Path, name: Path, edited: list[str]) -> str:
    """Move `path` to old/NAME.N, and return a sentence that says so."""
    is_inside = not name.is_absolute() and ".." not in name.parts
    stem = ASIDE / name if is_inside else name.parent / ASIDE / name.name
    target = next(each for n in count(1) if not os.path.lexists(each := Path(f"{stem}.{n}")))
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(path, target)
    left = f", with your changes to {some(edited)}, which the new one lacks" if edited else ""
    return f"the old {name} is now {target}{left}"


def delete(path: Path) -> None:
    """Delete at one stroke, so that a kill leaves no part of it under its name."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    trash = beside(path, "trash")
    shutil.rmtree(trash, ignore_errors=True)
    shutil.rmtree(path.rename(trash), ignore_errors=True)


def _clear(path: Path, edited: list[str], keep: bool = False) -> list[str]:
    if (edited or keep) and os.path.lexists(path):
        return [move_aside(path, path, edited)]
    delete(path)
    return []


def _under(entry: str, files: Fingerprints) -> Fingerprints:
    return {name: each for name, each in files.items() if entry_of(name) == entry}


def _replace_entries(directory: Path, partial: Path, stamp: Stamp, force: bool) -> list[str]:
    """Replace the step's own entries of a directory that may hold other people's files too."""
    directory.mkdir(exist_ok=True)
    old = Stamp.read(directory) or Stamp({}, {})
    edited, lost, moved, renewed = edits(directory), old.lost(directory), [], []
    for entry in sorted({entry_of(name) for name in [*old.outputs, *stamp.outputs]}):
        before, after = _under(entry, old.outputs), _under(entry, stamp.outputs)
        if force or differences(before, after) or before.keys() & lost:
            own = [name for name in edited if entry_of(name) == entry]
            moved += _clear(directory / entry, own)
            renewed += [entry] if after else []
    # From here a kill leaves files missing, which makes the output stale.
    stamp.write(directory)
    for entry in [*renewed, LOG]:
        (partial / entry).replace(directory / entry)
    delete(partial)
    return moved


def install(step: Step, partial: Path, stamp: Stamp, force: bool) -> list[str]:
    """Make `partial` the step's output. Return a sentence for each thing that was moved aside."""
    directory, old = step.directory, Stamp.read(step.directory)
    is_same = old and not differences(old.outputs, stamp.outputs) and not old.lost(directory)
    # A result that came out as before leaves the old files, and any edits of them, in place.
    if step.shared or (is_same and not force and not directory.is_symlink()):
        return _replace_entries(directory, partial, stamp, force)
    stamp.write(partial)
    is_ours = (directory / STAMP).exists()
    moved = _clear(directory, edits(directory), keep=is_ours and (step.training or step.keep))
    partial.rename(directory)
    return moved


def link(step: Step) -> list[str]:
    """Make the step's `links` appear beside its output."""
    moved = []
    for name in step.links:
        path, target = step.directory.parent / name, Path(step.directory.name, name)
        if not path.is_symlink() or path.readlink() != target:
            moved += _clear(path, [], keep=True)
            path.symlink_to(target)
    return moved


def give_up(directory: Path) -> None:
    """Delete a shared output's stamp and its unchanged entries. The rest is the user's."""
    stamp = Stamp.read(directory) or Stamp({}, {})
    ours = {entry_of(name) for name in stamp.outputs}
    for entry in ours - {entry_of(name) for name in edits(directory)}:
        delete(directory / entry)
    for name in (LOG, STAMP):
        delete(directory / name)
