"""A run's configuration: the defaults, then the recipe's, the user's files and the command line."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta

from slu.asr.settings import AsrSettings
from slu.errors import InputError, suggest
from slu.graph.settings import InputSettings
from slu.packed.systems import KINDS, refuse_unused
from slu.report.settings import Published, Rung
from slu.schema import Count, Positive, Settings, convert, read_yaml
from slu.tagging.settings import EmbeddingSettings

Stage = Annotated[int, Meta(ge=0)]
_NAME = re.compile(r"\w[\w+.-]*")


class CorpusSettings(Settings, frozen=True):
    """`path` is relative to the recipe. `options` become options of run.sh and of local/data.sh."""

    name: str = ""
    path: str | list[str] = ""
    options: dict[str, str] = {}
    note: str = ""
    where: str = ""

    @property
    def paths(self) -> list[str]:
        return list(filter(None, [self.path] if isinstance(self.path, str) else self.path))


class System(NamedTuple):
    name: str
    kind: str
    settings: Any
    inputs: list[str] | None


class Config(Settings, frozen=True):
    """docs/configuration.md explains each key."""

    stage: Stage = 1
    stop_stage: Stage | None = None
    nj: Count = 0
    ngpu: Count = 0
    nodes: Positive = 1
    seeds: Annotated[tuple[Count, ...], Meta(min_length=1)] = (1,)
    systems: list[str] = []
    all_systems: list[str] = []
    corpus: CorpusSettings = CorpusSettings()
    inputs: dict[str, InputSettings] = {}
    pack_inputs: list[str] = []
    pack_weights: bool = True
    shard_size: Positive = 5000
    catalogue: dict[str, dict[str, Any]] = {}
    defaults: dict[str, dict[str, Any]] = {}
    embeddings: EmbeddingSettings = EmbeddingSettings()
    asr: AsrSettings = msgspec.field(default_factory=AsrSettings)
    published: list[Published] = []
    summary: list[Rung] = []

    def system(self, name: str) -> System:
        """Return a catalogue entry, laid over its `base` entries and its kind's defaults."""
        chain: list[str] = []
        base: str | None = name
        while base:
            if base not in self.catalogue:
                raise InputError(f"there is no system '{base}'. {suggest(base, self.catalogue)}")
            if base in chain:
                raise InputError(f"the system '{base}' is its own base.")
            chain.append(base)
            base = self.catalogue[base].get("base")
        written = merge([self.catalogue[each] for each in reversed(chain)])
        written.pop("base", None)
        kind, inputs = str(written.pop("kind", "")), written.pop("inputs", None)
        if kind not in KINDS:
            raise InputError(f"the system '{name}' needs a kind. {suggest(kind, KINDS)}")
        where = f"the system '{name}'"
        settings = convert(
            merge([self.defaults.get(kind, {}), written]), KINDS[kind].settings, where
        )
        refuse_unused(settings, self.catalogue[name], where)
        return System(name, kind, settings, convert(inputs, list[str], where) if inputs else None)

    def selected(self) -> list[str]:
        names = self.all_systems or self.catalogue if self.systems == ["all"] else self.systems
        return list(dict.fromkeys(names))

    def check(self) -> None:
        for kind, written in self.defaults.items():
            if kind not in KINDS:
                raise InputError(f"defaults: there is no kind '{kind}'. {suggest(kind, KINDS)}")
            convert(written, KINDS[kind].settings, f"defaults: {kind}")
        for name in [*self.catalogue, *self.selected()]:
            self.system(name)
        for name in [*self.catalogue, *self.inputs]:
            if not _NAME.fullmatch(name):
                raise InputError(f"'{name}' names a directory: use letters, digits and _ + . -")
        if self.stop_stage is not None and self.stage > self.stop_stage:
            raise InputError(f"there is no stage from {self.stage} to {self.stop_stage}.")


def merge(layers: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Merge mappings key by key. Later layers win, and a key with no value is removed."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            if value is None:
                merged.pop(key, None)
            elif isinstance(value, dict):
                before = merged.get(key)
                merged[key] = merge([before if isinstance(before, dict) else {}, value])
            else:
                merged[key] = value
    return merged


def _layers(
    path: Path, shared: Path, within: tuple[Path, ...] = ()
) -> list[tuple[Path, dict[str, Any]]]:
    """Read a file's includes, from beside it or from the shared conf/, and then the file."""
    if path.resolve() in within:
        raise InputError(f"{path} includes itself.")
    written = read_yaml(path)
    names = convert(written.pop("include", None) or [], list[str], f"{path}: include")
    found = [
        path.parent / name if (path.parent / name).exists() else shared / name for name in names
    ]
    included = [
        layer for each in found for layer in _layers(each, shared, (*within, path.resolve()))
    ]
    return [*included, (path, written)]


def load_config(shared: Path, files: Sequence[Path], overrides: Mapping[str, Any]) -> Config:
    layers = [
        layer for path in [shared / "default.yaml", *files] for layer in _layers(path, shared)
    ]
    merged: dict[str, Any] = {}
    for path, written in layers:
        # Checked after each file, so that an error names the file that made it.
        merged = merge([merged, written])
        convert(merged, Config, path)
    config = convert(merge([merged, overrides]), Config, "the command line")
    config.check()
    return config
