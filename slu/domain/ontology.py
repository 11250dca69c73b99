"""The ontology: a domain's acts, slots, values, synonyms and pronunciations."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from slu.domain.items import DEFAULT_ACT, Item, trim
from slu.domain.languages import language_code
from slu.domain.patterns import Pattern
from slu.domain.quantities import ValueType, parse_range
from slu.errors import InputError
from slu.files import read_lines, write_lines
from slu.kaldi.tables import read_rows
from slu.schema import Settings, convert, read_yaml, write_yaml

FILE = "ontology.yaml"
_PRONUNCIATIONS = "lexicon.txt"
_LISTS = "lexicon"
_LONGEST_INLINE = 30


class SlotFile(Settings, frozen=True, omit_defaults=True):
    """Holds a slot as YAML gives it. `values` is a list, or the name of a file of them."""

    values: list[str] | str = []
    synonyms: dict[str, list[str] | str] = {}
    unspoken: list[str] = []
    open: bool = False
    type: ValueType | None = None
    range: list[str] = []
    pattern: str = ""
    intents: list[str] = msgspec.field(default=[], name="with")


class OntologyFile(Settings, frozen=True, omit_defaults=True):
    language: str
    acts: list[str] = []
    slots: dict[str, SlotFile | None] = {}
    pronunciations: str | None = None
    ignore: list[str] = []

    def files(self, directory: Path) -> list[Path]:
        """Return the value lists and the lexicon that this file names."""
        names = [slot.values for slot in self.slots.values() if slot] + [self.pronunciations]
        return sorted({directory / name for name in names if isinstance(name, str)})


class Slot(msgspec.Struct, frozen=True):
    values: tuple[str, ...] = ()
    synonyms: dict[str, list[str]] = {}
    unspoken: tuple[str, ...] = ()
    open: bool = False
    type: ValueType | None = None
    range: tuple[str, ...] = ()
    pattern: str = ""
    # The only intents that the slot may be given beside. With none, any.
    intents: tuple[str, ...] = ()

    def check(self) -> None:
        """Refuse a range or a pattern that is faulty, or does not suit the slot's type."""
        if self.pattern and self.type != "code":
            raise InputError("only a slot with 'type: code' takes a pattern.")
        if self.range:
            if self.type is None or self.type == "code":
                raise InputError("a range needs the type number, ordinal, date, time or duration.")
            parse_range(self.range, self.type, date.today())
        if self.pattern:
            try:
                Pattern(self.pattern)
            except InputError as error:
                raise InputError(f"in the pattern '{self.pattern[:60]}': {error}") from None

    @property
    def closed(self) -> bool:
        """Tell whether only the listed values are right."""
        return not self.open and self.type is None

    def forms(self) -> dict[str, str]:
        """Map each value and synonym that can be spoken to the value that it means."""
        forms = {value: value for value in self.values if value not in self.unspoken}
        for value, synonyms in self.synonyms.items():
            for synonym in synonyms:
                forms.setdefault(synonym, value)
        return forms


class ValueFile(NamedTuple):
    """A file of values, named relative to the ontology's folder."""

    name: str
    values: tuple[str, ...]


class Ontology(msgspec.Struct, frozen=True):
    """`ignore` names the acts that are segmented and left out of the frame.

    `value_files` gives the file that a slot's values were read from, so that `save` keeps its name.
    """

    language: str
    acts: list[str] = []
    slots: dict[str, Slot] = {}
    pronunciations: dict[str, list[list[str]]] = {}
    ignore: list[str] = []
    value_files: dict[str, ValueFile] = {}

    @classmethod
    def load(cls, path: Path) -> "Ontology":
        """Read an ontology file, or the one in a directory."""
        path = path / FILE if path.is_dir() else path
        return cls.resolve(convert(read_yaml(path), OntologyFile, path), path)

    @classmethod
    def resolve(cls, written: OntologyFile, path: Path) -> "Ontology":
        """Build the ontology that the file at `path` describes, reading the files it names."""
        for file in written.files(path.parent):
            if not file.is_file():
                raise InputError(
                    f"{path}: there is no file {file}. "
                    "Name a file beside this one, or write a list: [one, two]."
                )
        lists: dict[str, tuple[str, ...]] = {}
        slots, files = {}, {}
        for name, slot in written.slots.items():
            slot = slot or SlotFile()
            if isinstance(slot.values, str) and slot.values not in lists:
                lines = read_lines(path.parent / slot.values)
                lists[slot.values] = distinct(line for _, line in lines)
                if not lists[slot.values]:
                    raise InputError(
                        f"{path.parent / slot.values} is empty. List one value a line."
                    )
            values = lists[slot.values] if isinstance(slot.values, str) else distinct(slot.values)
            synonyms = {
                trim(value): list(distinct([forms] if isinstance(forms, str) else forms))
                for value, forms in slot.synonyms.items()
            }
            unspoken = distinct(slot.unspoken)
            if isinstance(slot.values, str):
                files[trim(name)] = ValueFile(_inside(slot.values), values)
            values = _with_synonyms(values, synonyms, unspoken)
            intents = distinct(each.removesuffix("()") for each in slot.intents)
            typing = slot.type, tuple(slot.range), slot.pattern, intents
            slots[trim(name)] = Slot(values, synonyms, unspoken, slot.open, *typing)
            try:
                slots[trim(name)].check()
            except InputError as error:
                raise InputError(f"{path}: slot {name}: {error}") from None
        lexicon = written.pronunciations
        pronunciations = _read_pronunciations(path.parent / lexicon) if lexicon else {}
        try:
            language = language_code(written.language)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        return cls(language, written.acts, slots, pronunciations, written.ignore, files)

    def save(self, directory: Path) -> None:
        """Write a directory that needs no other file."""
        lexicon = _PRONUNCIATIONS if self.pronunciations else None
        files = self._files_to_write()
        names: dict[ValueFile, str] = {}
        for file in dict.fromkeys(files.values()):
            names[file] = _free_name(file.name, [FILE, lexicon or FILE, *names.values()])
            write_lines(directory / names[file], file.values)
        slots: dict[str, SlotFile | None] = {}
        for name, slot in self.slots.items():
            values = names[files[name]] if name in files else list(slot.values)
            synonyms: dict[str, list[str] | str] = dict(slot.synonyms)
            typing = slot.type, list(slot.range), slot.pattern, list(slot.intents)
            slots[name] = SlotFile(values, synonyms, list(slot.unspoken), slot.open, *typing)
        if lexicon:
            entries = self.pronunciations.items()
            lines = (" ".join([word, *phones]) for word, each in entries for phones in each)
            write_lines(directory / lexicon, lines)
        written = OntologyFile(self.language, self.acts, slots, lexicon, self.ignore)
        write_yaml(directory / FILE, written)

    def _files_to_write(self) -> dict[str, ValueFile]:
        """Return the file of each slot that was read from one, and then of each long list."""
        files = {}
        for name, slot in self.slots.items():
            if (file := self.value_files.get(name)) and slot.values:
                is_current = (
                    _with_synonyms(file.values, slot.synonyms, slot.unspoken) == slot.values
                )
                files[name] = file if is_current else file._replace(values=slot.values)
        shared: dict[tuple[str, ...], ValueFile] = {}
        for name, slot in self.slots.items():
            if name not in files and len(slot.values) > _LONGEST_INLINE:
                stem = re.sub(r"[^\w-]", "_", name)[:50]
                file = ValueFile(f"{_LISTS}/{stem}.txt", slot.values)
                files[name] = shared.setdefault(slot.values, file)
        return files

    @classmethod
    def draft(cls, language: str, items: Iterable[Item]) -> "Ontology":
        """Build an ontology from labels. They may lack values, so every slot is open."""
        acts: set[str] = set()
        seen: dict[str, set[str]] = {}
        for act, slot, value in items:
            acts.add(act)
            if slot:
                seen.setdefault(slot, set()).update([value] if value else [])
        slots = {
            name: Slot(tuple(sorted(seen[name])), open=bool(seen[name])) for name in sorted(seen)
        }
        return cls(language, sorted(acts) or [DEFAULT_ACT], slots)

    @property
    def typed(self) -> dict[str, Slot]:
        """The slots that have a type, by name."""
        return {name: slot for name, slot in self.slots.items() if slot.type}

    def lexicons(self) -> list[tuple[dict[str, str], list[str]]]:
        """Return each distinct list of forms, with the slots that share it."""
        groups: list[tuple[Slot, list[str]]] = []
        alike: dict[object, list[tuple[Slot, list[str]]]] = {}
        for name, slot in self.slots.items():
            rivals = alike.setdefault((len(slot.values), slot.values[:3]), [])
            if not (group := next((each for each in rivals if each[0] == slot), None)):
                groups.append(group := (slot, []))
                rivals.append(group)
            group[1].append(name)
        return [(forms, names) for slot, names in groups if (forms := slot.forms())]

    def fits(self, item: Item, beside: Iterable[Item]) -> bool:
        """Tell whether a slot's `with` allows an item among others."""
        slot = self.slots.get(item.slot or "")
        if not slot or not slot.intents:
            return True
        intents = {each.act for each in beside if each.slot is None}
        return not intents or not intents.isdisjoint(slot.intents)

    def order(self, items: Iterable[Item]) -> list[Item]:
        """Sort items for a frame: those with no value first, then by slot and act."""
        slots, acts = _ranks(self.slots), _ranks(self.acts)
        return sorted(
            dict.fromkeys(items),
            key=lambda item: (
                item.value is not None,
                slots.get(item.slot, len(slots)) if item.slot else -1,
                acts.get(item.act, len(acts)),
                str(item),
            ),
        )


def _with_synonyms(
    values: tuple[str, ...], synonyms: Mapping[str, list[str]], unspoken: tuple[str, ...]
) -> tuple[str, ...]:
    """Add the values that only `synonyms` names."""
    added = [value for value in synonyms if value not in unspoken]
    return distinct([*values, *added]) if added else values


def _inside(name: str) -> str:
    """Return a file's name if it stays inside its folder, and otherwise one that does."""
    path = PurePosixPath(posixpath.normpath(name))
    return f"{_LISTS}/{path.name}" if path.is_absolute() or ".." in path.parts else str(path)


def _free_name(name: str, taken: Iterable[str]) -> str:
    """Number a file's name until it clashes with no file or folder, in any letter case."""
    others = [PurePosixPath(other.casefold()) for other in taken]
    path = wanted = PurePosixPath(name)
    if any(parent in others for parent in PurePosixPath(name.casefold()).parents):
        path = wanted = PurePosixPath(wanted.name)
    numbers = count(2)
    while any(other.is_relative_to(str(path).casefold()) for other in others):
        path = wanted.with_stem(f"{wanted.stem}_{next(numbers)}")
    return str(path)


def _ranks(names: Iterable[str]) -> Mapping[str, int]:
    return {name: rank for rank, name in enumerate(names)}


def distinct(values: Iterable[str]) -> tuple[str, ...]:
    """Trim the values, and drop empty and repeated ones."""
    return tuple(dict.fromkeys(filter(None, map(trim, values))))


def _read_pronunciations(path: Path) -> dict[str, list[list[str]]]:
    entries: dict[str, list[list[str]]] = {}
    for number, word, phones in read_rows(path):
        if not phones:
            raise InputError(
                f"{path}:{number}: '{word}' has no phones. Write: word phone phone ..."
            )
        entries.setdefault(word, []).append(phones.split())
    return entries
