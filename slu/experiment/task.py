"""A task: one command that makes one directory. It is skipped if current and redone if stale."""

import fcntl
import logging
import os
import shlex
import shutil
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

from slu.experiment.stamps import Stamp, contents, differences, fingerprints, was_edited

log = logging.getLogger(__name__)

# Words of a command that are filled in when it runs. The device does not make a result stale.
OUTPUT = "{output}"
DEVICE = "{device}"
ASIDE = Path("old")
COMMAND = "the command"


class Task(msgspec.Struct):
    """A word of `command` that is a mapping holds settings, and is passed as JSON.

    `inputs` must exist, and `optional` ones may. A `training` is never deleted, and resumes in
    its temporary directory, also when a setting in `budget` has grown. `links` are files of the
    output that also appear in its parent. Raise `version` when the code's result changes.
    The stamp calls each directory of `homes` by its key, so that moving one makes nothing stale.
    """

    output: str
    command: list[str | dict[str, Any]]
    inputs: list[str]
    optional: list[str] = []
    version: int = 1
    training: bool = False
    budget: list[str] = []
    links: list[str] = []
    homes: dict[str, str] | None = None

    @classmethod
    def of(
        cls,
        output: Path,
        command: Sequence[object],
        inputs: Sequence[Path],
        optional: Sequence[Path] = (),
        **others: Any,
    ) -> "Task":
        """A task from paths, numbers and settings objects."""
        words = [
            msgspec.json.decode(msgspec.json.encode(word))
            if isinstance(word, msgspec.Struct | dict)
            else str(word)
            for word in command
        ]
        return cls(str(output), words, list(map(str, inputs)), list(map(str, optional)), **others)

    @property
    def directory(self) -> Path:
        return Path(self.output)

    def _beside(self, suffix: str) -> Path:
        return self.directory.with_name(f".{self.directory.name}.{suffix}")

    def _portable(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self._portable, value))
        for name, home in (self.homes or {}).items():
            if isinstance(value, str) and value.startswith(f"{home}/"):
                return name + value.removeprefix(home)
        return value

    def _stamp(self, old: Stamp | None) -> Stamp:
        plain = [self._portable(word) for word in self.command if isinstance(word, str)]
        settings: dict[str, Any] = {"the step's version": self.version, COMMAND: plain}
        for word in self.command:
            for name, value in _flatten(word) if isinstance(word, dict) else ():
                while name in settings:
                    name += "'"
                settings[name] = self._portable(value)
        paths = map(Path, [*self.inputs, *self.optional])
        return Stamp(settings, fingerprints(paths, old.inputs if old else {}, self._portable))

    def why_stale(self) -> str | None:
        """Why the task must run, or None if its output is current."""
        old = Stamp.read(self.directory)
        if not old:
            return "it was not made by this step" if self.directory.exists() else "it is missing"
        if changed := _changes(old, self._stamp(old)):
            more = f" and {len(changed) - 3} more" if len(changed) > 3 else ""
            return f"{', '.join(changed[:3])}{more} changed"
        lost = (name for name in old.outputs if not (self.directory / name).exists())
        return next((f"its {name} is missing" for name in lost), None)

    def _can_continue(self, old: Stamp | None, new: Stamp) -> bool:
        if not old or not self.training:
            return False
        changed = _changes(old, new)
        return all(
            name in self.budget and new.settings[name] > old.settings[name] for name in changed
        )

    def run(self, execute: Callable[[list[str]], None], device: str) -> None:
        self.directory.parent.mkdir(parents=True, exist_ok=True)
        with self._beside("lock").open("w") as lock:
            # A job of a killed run may still be at work here.
            fcntl.flock(lock, fcntl.LOCK_EX)
            if self.why_stale():
                self._make(execute, device)
        self.link()

    def _make(self, execute: Callable[[list[str]], None], device: str) -> None:
        partial, finished = self._beside("partial"), Stamp.read(self.directory)
        stamp = self._stamp(finished)
        if not self._can_continue(Stamp.read(partial), stamp):
            self._clear(partial, keep=self.training and Stamp.read(partial) is not None)
            if self._can_continue(finished, stamp) and not was_edited(self.directory):
                log.info("continuing from %s", self.directory)
                shutil.copytree(
                    self.directory, partial, True, shutil.ignore_patterns(".stamp.json")
                )
        stamp.write(partial)
        words = [
            word.replace(OUTPUT, str(partial)).replace(DEVICE, device)
            if isinstance(word, str)
            else msgspec.json.encode(word).decode()
            for word in self.command
        ]
        handler = logging.FileHandler(partial / "task.log", encoding="utf-8")
        logging.getLogger().addHandler(handler)
        before = os.times()
        try:
            log.info("# making %s\n# %s", self.output, shlex.join(words))
            execute(words)
        finally:
            logging.getLogger().removeHandler(handler)
            handler.close()
        stamp.cpu_seconds = round(sum(os.times()[:4]) - sum(before[:4]), 2)
        stamp.outputs = contents(partial, {})
        stamp.write(partial)
        self._clear(self.directory, keep=self.training or was_edited(self.directory))
        partial.rename(self.directory)

    def _clear(self, path: Path, keep: bool) -> None:
        if not path.exists():
            return
        if keep:
            move_aside(path, self.output)
            return
        trash = self._beside("trash")
        shutil.rmtree(trash, ignore_errors=True)
        shutil.rmtree(path.rename(trash), ignore_errors=True)

    def link(self) -> None:
        for name in self.links:
            link = self.directory.parent / name
            if not link.is_symlink():
                if link.exists():
                    move_aside(link, str(link))
                link.symlink_to(Path(self.directory.name, name))


def move_aside(path: Path, name: str) -> None:
    target = next(each for n in count(1) if not (each := ASIDE / f"{name}.{n}").exists())
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(path, target)
    log.info("moved %s aside to %s", path, target)


def _flatten(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _changes(old: Stamp, new: Stamp) -> list[str]:
    names = sorted(old.settings.keys() | new.settings.keys())
    changed = [name for name in names if old.settings.get(name) != new.settings.get(name)]
    return changed + differences(old.inputs, new.inputs)
