"""Picovoice's coffee orders: text sentences to learn from, and recordings to test on."""

import logging
import random
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from slu.corpora.datadir import Corpus, Turn
from slu.corpora.generator import Generator
from slu.domain.items import DEFAULT_ACT, Item
from slu.domain.ontology import Ontology, Slot, distinct
from slu.domain.text import tokens
from slu.errors import InputError
from slu.files import read_json
from slu.schema import convert

type Forms = dict[tuple[str, ...], Item]

log = logging.getLogger(__name__)


class _Entry(msgspec.Struct, rename={"value": "canonicalForm", "synonyms": "list"}):
    value: str
    synonyms: list[str]


class _List(msgspec.Struct, rename={"entries": "subLists"}):
    name: str
    entries: list[_Entry]


class _Sentence(msgspec.Struct):
    text: str
    intent: str


class _Model(msgspec.Struct, rename={"lists": "closedLists"}):
    lists: list[_List]
    utterances: list[_Sentence]


class _Label(msgspec.Struct):
    intent: str
    slots: dict[str, str]


def _pieces(text: str, forms: Forms) -> Iterator[tuple[str, Item | None]]:
    """Cut a sentence into the longest listed values and other words. The corpus marks none."""
    words, start = tuple(tokens(text, "en")), 0
    while start < len(words):
        runs = (words[start:end] for end in range(len(words), start, -1))
        run = next((run for run in runs if run in forms), words[start : start + 1])
        yield " ".join(run), forms.get(run)
        start += len(run)


def _redrawn(sentence: _Sentence, forms: Forms, key: str) -> Turn:
    """Return an order with the same wording, and other values."""
    rng, words, items = random.Random(key), list[str](), [Item(sentence.intent)]
    for text, item in _pieces(sentence.text, forms):
        if item:
            run = rng.choice([run for run, other in forms.items() if other.slot == item.slot])
            text = " ".join(run)
            items.append(forms[run])
        words.append(text)
    return Turn(key, key, re.sub(r"\ban? (?=(.))", _article, " ".join(words)), items)


def _article(match: re.Match[str]) -> str:
    return "an " if match[1] in "aeiou" else "a "


def _recordings(data: Path) -> Iterator[Turn]:
    path = data / "label/label.json"
    files = {file.stem: file for file in sorted((data / "speech/clean").resolve().glob("*.*"))}
    labels = convert(read_json(path), dict[str, _Label], path)
    # The labels are of the whole benchmark, of which a copy may hold any part.
    if absent := sum(Path(name).stem not in files for name in labels):
        log.warning("%d of %d labelled orders have no recording", absent, len(labels))
    for name, label in labels.items():
        if file := files.get(Path(name).stem):
            values = (Item(DEFAULT_ACT, slot, value.strip()) for slot, value in label.slots.items())
            yield Turn(file.stem, file.stem, items=[Item(label.intent), *values], wav=str(file))


def read(root: Path, others: str = "") -> Corpus:
    """Read the corpus. `others` names a domain file of sentences that are not orders."""
    if not (found := sorted(root.glob("**/luis/barista.json"))):
        raise InputError(f"{root} has no data/luis/barista.json.")
    model = convert(read_json(found[0]), _Model, found[0])
    slots = {
        each.name: Slot(
            distinct(entry.value for entry in each.entries),
            {entry.value.strip(): entry.synonyms for entry in each.entries if entry.synonyms},
        )
        for each in model.lists
    }
    forms = {
        tuple(tokens(form, "en")): Item(DEFAULT_ACT, name, value)
        for name, slot in slots.items()
        for form, value in slot.forms().items()
    }
    train, valid = [], []
    for number, sentence in enumerate(model.utterances, 1):
        items = [Item(sentence.intent), *(i for _, i in _pieces(sentence.text, forms) if i)]
        train.append(Turn(f"order{number:04}", f"order{number:04}", sentence.text, items))
        valid += [_redrawn(sentence, forms, f"redrawn{number:04}")] * (number % 2)
    if others:
        generator = Generator.load(Path(others))
        for name, turns in (("train", train), ("valid", valid)):
            for number in range(1, len(turns) // (3 if turns is train else 8)):
                key = f"other_{name}{number:04}"
                turns.append(Turn(key, key, generator.turn(name, number).text, []))
    acts = [*distinct(sentence.intent for sentence in model.utterances), DEFAULT_ACT]
    sets = {"train": train, "valid": valid, "test": list(_recordings(found[0].parent.parent))}
    return Corpus("en", sets, Ontology("en", acts, slots))
