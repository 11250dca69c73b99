"""The ontology: a domain's acts, slots, values, synonyms and pronunciations."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

import msgspec

from slu.domain.items import DEFAULT_ACT, Item, trim
from slu.errors import InputError
from slu.files import read_lines, write_lines
from slu.kaldi.tables import read_rows
from slu.schema import Settings, convert, read_yaml, write_yaml

FILE = "ontology.yaml"
_LONGEST_INLINE = 30

type ValueType = Literal["number", "date", "time"]


class SlotFile(Settings, frozen=True, omit_defaults=True):
    """A slot as it is written. `values` is a list, or the name of a file of them."""

    values: list[str] | str = []
    synonyms: dict[str, list[str] | str] = {}
    unspoken: list[str] = []
    open: bool = False
    type: ValueType | None = None


class OntologyFile(Settings, frozen=True, omit_defaults=True):
    language: str
    acts: list[str] = []
    slots: dict[str, SlotFile | None] = {}
    pronunciations: str | None = None
    ignore: list[str] = []

    def files(self, directory: Path) -> list[Path]:
        """The files that this one names."""
        names = [slot.values for slot in self.slots.values() if slot] + [self.pronunciations]
        return sorted({directory / name for name in names if isinstance(name, str)})


class Slot(msgspec.Struct, frozen=True):
    values: tuple[str, ...] = ()
    synonyms: dict[str, list[str]] = {}
    unspoken: tuple[str, ...] = ()
    open: bool = False
    type: ValueType | None = None

    @property
    def closed(self) -> bool:
        """Whether only the listed values are right."""
        return not self.open and self.type is None

    def forms(self) -> dict[str, str]:
        """Everything that can be said for this slot, with the value that it means."""
        forms = {value: value for value in self.values if value not in self.unspoken}
        for value, synonyms in self.synonyms.items():
            for synonym in synonyms:
                forms.setdefault(synonym, value)
        return forms


class Ontology(msgspec.Struct, frozen=True):
    """`ignore` names the acts that are segmented and left out of the frame."""

    language: str
    acts: list[str] = []
    slots: dict[str, Slot] = {}
    pronunciations: dict[str, list[list[str]]] = {}
    ignore: list[str] = []

    @classmethod
    def load(cls, path: Path) -> "Ontology":
        """Read an ontology file, or the one in a directory."""
        path = path / FILE if path.is_dir() else path
        return cls.resolve(convert(read_yaml(path), OntologyFile, path), path)

    @classmethod
    def resolve(cls, written: OntologyFile, path: Path) -> "Ontology":
        """The ontology that the file at `path` describes."""
        for file in written.files(path.parent):
            if not file.is_file():
                raise InputError(
                    f"{path}: there is no file {file}. "
                    "Name a file beside this one, or write a list: [one, two]."
                )
        lists: dict[str, tuple[str, ...]] = {}
        slots = {}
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
                trim(value): list(distinct([said] if isinstance(said, str) else said))
                for value, said in slot.synonyms.items()
            }
            unspoken = distinct(slot.unspoken)
            if synonyms:
                values = distinct(
                    [*values, *(value for value in synonyms if value not in unspoken)]
                )
            slots[trim(name)] = Slot(values, synonyms, unspoken, slot.open, slot.type)
        lexicon = written.pronunciations
        pronunciations = _read_pronunciations(path.parent / lexicon) if lexicon else {}
        return cls(written.language, written.acts, slots, pronunciations, written.ignore)

    def save(self, directory: Path) -> None:
        """Write a directory that needs no other file."""
        files: dict[tuple[str, ...], str] = {}
        slots: dict[str, SlotFile | None] = {}
        for name, slot in self.slots.items():
            values: list[str] | str = list(slot.values)
            if len(values) > _LONGEST_INLINE:
                if slot.values not in files:
                    files[slot.values] = f"lexicon/{len(files) + 1}.txt"
                    write_lines(directory / files[slot.values], slot.values)
                values = files[slot.values]
            synonyms: dict[str, list[str] | str] = dict(slot.synonyms)
            slots[name] = SlotFile(values, synonyms, list(slot.unspoken), slot.open, slot.type)
        lexicon = "lexicon.txt" if self.pronunciations else None
        if lexicon:
            entries = self.pronunciations.items()
            lines = (" ".join([word, *phones]) for word, each in entries for phones in each)
            write_lines(directory / lexicon, lines)
        written = OntologyFile(self.language, self.acts, slots, lexicon, self.ignore)
        write_yaml(directory / FILE, written)

    @classmethod
    def draft(cls, language: str, items: Iterable[Item]) -> "Ontology":
        """From labels alone. Nothing says that the values seen are all, so slots are open."""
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

    def lexicons(self) -> list[tuple[dict[str, str], list[str]]]:
        """Each distinct list of forms, with the slots that share it."""
        groups: list[tuple[Slot, list[str]]] = []
        for name, slot in self.slots.items():
            for other, names in groups:
                if other == slot:
                    names.append(name)
                    break
            else:
                groups.append((slot, [name]))
        return [(forms, names) for slot, names in groups if (forms := slot.forms())]

    def order(self, items: Iterable[Item]) -> list[Item]:
        """Items as a frame lists them: those with no value first, then by slot and act."""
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


def _ranks(names: Iterable[str]) -> Mapping[str, int]:
    return {name: rank for rank, name in enumerate(names)}


def distinct(values: Iterable[str]) -> tuple[str, ...]:
    """Each value once, trimmed."""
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
