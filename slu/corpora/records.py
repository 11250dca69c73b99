"""One record an utterance: spreadsheet exports, JSON Lines, and `[slot : value]` markup."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from slu.corpora.datadir import LEARNING_SETS, Corpus, Turn, parse_time
from slu.corpora.markup import OURS, Dialect, dialect_of, unmark
from slu.corpora.setfiles import SET_NAMES, find_sets
from slu.corpora.sheets import WORKBOOKS, is_unicode_text, read_sheet
from slu.domain.items import Item, parse_items, trim
from slu.domain.meaning import Meaning, parse_meaning
from slu.domain.tags import tag_text
from slu.errors import InputError, suggest
from slu.files import read_lines, read_text
from slu.graph.results import read_result
from slu.kaldi.nbest import Hypothesis

SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".txt", *WORKBOOKS)
# A cell of items, of slots with their values, or of tags.
_LABELS = re.compile(r"\s*(?:\{?[\w.-]+[(（][^()]*[)）]|[\w.-]+ ?=\s*\w|(?:O )*[BU]-\w)")
_WIDE_MARKS = str.maketrans("（）＝；｛｝", "()=;{}")
# Each field's names, the preferred first.
_FIELDS = {
    "sentence": (
        "sentence_annotation",
        "annot_utt",
        "sentence",
        "text",
        "utterance",
        "transcript",
        "transcription",
        "utt",
    ),
    "labels": ("labels", "label", "semantic", "semantics", "items"),
    "intent": ("intent",),
    "audio": ("audio", "audio_path", "audio_file", "wav", "path"),
    "asr": (
        "asr",
        "asr_output",
        "hypothesis",
        "hypotheses",
        "nbest",
        "recogniser_output",
        "recognizer_output",
    ),
    "id": ("id", "key", "utt_id"),
    "speaker": ("speaker", "dialogue", "dialog"),
    "context": ("context",),
    "now": ("now",),
    "set": ("set", "split", "partition"),
}
_COLUMNS = frozenset(name for names in _FIELDS.values() for name in names)

type Record = dict[str, Any]


def _cell(value: object) -> str:
    """Return a cell's text. JSON's null is empty, and its 0 is not."""
    return "" if value is None else str(value).strip()


def _fields(row: Mapping[str, Any]) -> Record:
    named = {re.sub(r"[\s-]+", "_", name.strip().lower()): value for name, value in row.items()}
    record = {
        field: named[name]
        for field, names in _FIELDS.items()
        for name in reversed(names)
        if name in named
    }
    for name, value in named.items():
        if name not in _COLUMNS and isinstance(value, str) and _LABELS.match(value):
            record["unread"] = name
    return record


def _has_words(record: Record, needs_labels: bool) -> bool:
    """Return whether there is a sentence, or a recogniser's output with any labels it needs."""
    is_labelled = bool({"labels", "intent"} & record.keys())
    return "sentence" in record or ("asr" in record and (is_labelled or not needs_labels))


def _sheet(path: Path, needs_labels: bool) -> Iterator[tuple[int, Record]]:
    """Yield the rows under the header, the first row that names a column of sentences."""
    rows = read_sheet(path, lambda names: _has_words(_fields(dict.fromkeys(names)), needs_labels))
    return ((number, _fields(row)) for number, row in rows)


def _json_lines(path: Path) -> Iterator[tuple[int, Record]]:
    for number, line in read_lines(path):
        try:
            yield number, _fields(json.loads(line))
        except (ValueError, AttributeError):
            raise InputError(f"{path}:{number}: expected one JSON object on each line.") from None


def _marked_lines(path: Path) -> Iterator[tuple[int, Record]]:
    for number, line in read_lines(path):
        intent, _, sentence = line.rpartition("\t")
        yield number, {"sentence": sentence, "intent": intent}


def _narrowed(cell: str) -> str:
    """Read the full-width marks that a Chinese or Japanese keyboard types, unless in a value."""
    return cell if "(" in cell else cell.translate(_WIDE_MARKS)


def _intents(written: Any) -> list[Item]:
    """Read a name, or several with ; between them, each with or without its brackets."""
    cell = "; ".join(map(_cell, written)) if isinstance(written, list) else _cell(written)
    names = (name.strip() for name in _narrowed(cell).split(";"))
    return [
        item
        for name in filter(None, names)
        for item in (parse_items(name) if _LABELS.match(name) and "(" in name else [Item(name)])
    ]


def _meaning(written: Any) -> Meaning:
    """Parse written items, or a list of strings, [act, slot, value] lists or objects."""
    if not isinstance(written, list):
        return parse_meaning(_narrowed(_cell(written)))
    pairs: list[tuple[Item, int | None]] = []
    for each in (each for each in written if not isinstance(each, str)):
        parts = [each.get(name) for name in Item._fields] if isinstance(each, dict) else each
        group = each.get("group") if isinstance(each, dict) else None
        if not isinstance(group, int | None):
            raise InputError(f"{each}: a group is a number, or null.")
        if isinstance(parts, list) and 0 < len(parts) < 4 and parts[0]:
            rest = (None if part in (None, "") else trim(str(part)) for part in parts[1:])
            pairs.append((Item(str(parts[0]).strip(), *rest), group))
        else:
            raise InputError(
                f"{each} is not an item. Write act(slot=value), or [act, slot, value]."
            )
    spelt = parse_meaning("; ".join(each for each in written if isinstance(each, str)))
    listed = Meaning.of(pairs)
    ungrouped = tuple(dict.fromkeys([*spelt.ungrouped, *listed.ungrouped]))
    return Meaning(ungrouped, (*spelt.groups, *listed.groups))


def _hypotheses(written: Any) -> list[Hypothesis] | None:
    if isinstance(written, dict):
        return read_result(written, "asr")
    listed = written if isinstance(written, list) else [written or ""]
    if not all(isinstance(each, str) for each in listed):
        raise InputError("give the recogniser's output as a sentence, or a list of them.")
    return list(map(Hypothesis, listed))


def _turn(record: Record, key: str, folder: Path, dialect: Dialect) -> Turn:
    text, spans, marks = unmark(" ".join(_cell(record.get("sentence")).split()), dialect)
    if "unread" in record and "labels" not in record and not marks:
        raise InputError(
            f"the column {record['unread']} seems to hold labels, and is not read. "
            "Name it labels, and write act(slot=value) in it, or else take it out."
        )
    key = "_".join(_cell(record.get("id")).split()) or key
    turn = Turn(key, "_".join(_cell(record.get("speaker")).split()) or key, text)
    labels = _meaning(record.get("labels"))
    if not any(item.value for item in labels.items):
        turn.tags = tag_text(text, spans)
    groups = [mark.group for mark in marks]
    marked = Meaning.of(
        (
            mark.label.with_value(mark.value or mark.words),
            groups.index(mark.group) if mark.group else None,
        )
        for mark in marks
        if mark.label.with_value(mark.words) not in labels.items
    )
    turn.items = [*_intents(record.get("intent")), *labels.ungrouped, *marked.ungrouped]
    turn.groups = list(map(list, labels.groups + marked.groups))
    if "context" in record:
        turn.context = _meaning(record["context"]).items
    if audio := _cell(record.get("audio")):
        # A path, never a command: a spreadsheet from someone else must not run anything.
        if audio.endswith("|") or not (folder / audio).is_file():
            raise InputError(f"there is no audio file {folder / audio}.")
        turn.wav = str((folder / audio).resolve())
    if "asr" in record:
        turn.hyps["given"] = hypotheses = _hypotheses(record["asr"]) or [Hypothesis("")]
        # With no labels, an empty sentence may be the true transcript of a noise.
        is_blank = not text and bool(turn.meaning.items) and any(each.text for each in hypotheses)
        if record.get("sentence") is None or is_blank:
            turn.text = turn.tags = None
    if now := _cell(record.get("now")):
        parse_time(now)
        turn.tables["now"] = now
    return turn


def read_turns(path: Path, name: str, needs_labels: bool = True) -> Iterator[tuple[str, Turn]]:
    """Yield each turn with the set that its row names, or else `name`."""
    if "json" in path.suffix.lower():
        rows = list(_json_lines(path))
    else:
        rows = list(_marked_lines(path) if is_markup(path) else _sheet(path, needs_labels))
    try:
        dialect = dialect_of(_cell(record.get("sentence")) for _, record in rows)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    is_labelled = any(
        {"labels", "intent"} & record.keys() or unmark(_cell(record.get("sentence")), dialect)[1]
        for _, record in rows
    )
    for count, (number, record) in enumerate(rows, 1):
        try:
            if not _has_words(record, needs_labels):
                raise InputError('there is no "sentence", nor "asr" with "labels".')
            set_name = str(record.get("set") or name).strip().lower()
            if needs_labels and set_name not in SET_NAMES:
                raise InputError(
                    f"there is no set '{set_name}'. {suggest(set_name, SET_NAMES.values())}"
                )
            turn = _turn(record, f"{name}{count:06}", path.parent, dialect)
            if not is_labelled and SET_NAMES.get(set_name) not in LEARNING_SETS:
                turn.items = turn.tags = None
            yield set_name, turn
        except InputError as error:
            raise InputError(f"{path}:{number}: {error}") from None


def _require_one_spelling(turns: list[Turn], path: Path) -> None:
    names = {item.act for turn in turns for item in turn.meaning.items}
    spellings: dict[str, str] = {}
    for name in sorted(names):
        key = unicodedata.normalize("NFKC", name).casefold().strip(" .,!?。")
        if spellings.setdefault(key, name) != name:
            raise InputError(
                f"{path}: '{spellings[key]}' and '{name}' would be two intents. Write them alike."
            )


def read_files(files: Mapping[str, Path]) -> dict[str, list[Turn]]:
    """Read each file as the set that it is listed under, unless a row names its own."""
    sets: dict[str, list[Turn]] = {}
    for name, path in files.items():
        for set_name, turn in read_turns(path, name):
            sets.setdefault(SET_NAMES[set_name], []).append(turn)
    turns = [turn for each in sets.values() for turn in each]
    if not any(turn.meaning.items for turn in sets.get("train", turns)):
        path = files.get("train") or next(iter(files.values()))
        raise InputError(f"{path}: no sentence has a label. Add a column named labels.")
    _require_one_spelling(turns, next(iter(files.values())))
    turns = [turn for turn in turns if turn.items is not None]
    if not all(turn.tags is not None for turn in turns) or not any(
        "".join(t.tags or ()).strip("O") for t in turns
    ):
        for turn in turns:
            turn.tags = None
    return sets


def read(root: Path, language: str = "en") -> Corpus:
    sets = read_files(find_sets(root, SUFFIXES))
    if "train" not in sets and list(sets) != ["test"]:
        raise InputError(f"{root}: no sentence is in the set train.")
    return Corpus(language, sets)


def is_markup(path: Path) -> bool:
    if path.suffix.lower() != ".txt" or is_unicode_text(path):
        return False
    return bool(OURS.search(text := read_text(path)) or re.search(r"\w\][({]", text))
