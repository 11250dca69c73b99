"""One record an utterance: spreadsheet exports, JSON Lines, and `[slot : value]` markup."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from slu.corpora.datadir import Corpus, Turn, parse_time
from slu.corpora.setfiles import SET_NAMES, find_sets
from slu.domain.items import Item, trim
from slu.domain.meaning import Meaning, parse_meaning
from slu.domain.tags import Span, parse_label, tag_text
from slu.errors import InputError, suggest
from slu.files import read_lines, read_text
from slu.kaldi.nbest import Hypothesis

SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".txt")
MARKUP = re.compile(r"\[\s*([^\[\]:]+?)\s*:\s*([^\[\]]+?)\s*\]")
# What a spreadsheet would run, after any apostrophes that already prevent that.
_FORMULA = re.compile(r"'*[-=+@]")
# Each field's names, the preferred first.
_FIELDS = {
    "sentence": (
        "sentence_annotation",
        "sentence",
        "text",
        "utterance",
        "transcript",
        "transcription",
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
    "set": ("set", "split"),
}

type Record = dict[str, Any]


def _cell(value: object) -> str:
    """Return a cell's text. JSON's null is empty, and its 0 is not."""
    return "" if value is None else str(value).strip()


def as_cell(text: str) -> str:
    """Return a cell that a spreadsheet takes for text, and that is read back here as `text`."""
    text = MARKUP.sub(lambda match: f"({match[0][1:-1]})", " ".join(text.split()))
    return f"'{text}" if _FORMULA.match(text) else text


def _fields(row: Mapping[str, Any]) -> Record:
    named = {re.sub(r"[\s-]+", "_", name.strip().lower()): value for name, value in row.items()}
    return {
        field: named[name]
        for field, names in _FIELDS.items()
        for name in reversed(names)
        if name in named
    }


def _has_words(record: Record, needs_labels: bool) -> bool:
    """Return whether there is a sentence, or a recogniser's output with any labels it needs."""
    is_labelled = bool({"labels", "intent"} & record.keys())
    return "sentence" in record or ("asr" in record and (is_labelled or not needs_labels))


def _sheet(path: Path, needs_labels: bool) -> Iterator[tuple[int, Record]]:
    """Yield the rows under the header, the first row that names a column of sentences."""
    lines = io.StringIO(read_text(path))
    for start, line in enumerate(lines, 1):
        headers = (
            (mark, next(csv.reader([line], delimiter=mark, skipinitialspace=True), []))
            for mark in "\t;,|"
        )
        found = [
            (mark, names)
            for mark, names in headers
            if _has_words(_fields(dict.fromkeys(names)), needs_labels)
        ]
        if not found:
            continue
        mark, header = max(found, key=lambda each: len(each[1]))
        named = [name.strip().lower() for name in header if name.strip()]
        if len(set(named)) < len(named):
            raise InputError(f"{path}:{start}: two columns have the same name. Rename one.")
        rows = csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=True)
        try:
            for row in rows:
                if any(cell.strip() for cell in row[len(header) :]):
                    raise csv.Error(
                        f"more cells than columns. Put quotes around a cell that holds {mark!r}"
                    )
                if any(cell.strip() for cell in row) and row != header:
                    cells = [c.removeprefix("'") if _FORMULA.match(c) else c for c in row]
                    cells += [""] * len(header)
                    yield start + rows.line_num, _fields(dict(zip(header, cells, strict=False)))
        except csv.Error as error:
            raise InputError(f"{path}:{start + rows.line_num}: {error}.") from None
        return
    raise InputError(f"{path}: no row names the columns. Start with a header: sentence,labels")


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


def _meaning(written: Any) -> Meaning:
    """Parse written items, or a list of strings, [act, slot, value] lists or objects."""
    if not isinstance(written, list):
        return parse_meaning(_cell(written))
    if all(isinstance(each, str) for each in written):
        return parse_meaning("; ".join(written))
    pairs: list[tuple[Item, int | None]] = []
    for each in written:
        parts = [each.get(name) for name in Item._fields] if isinstance(each, dict) else each
        group = each.get("group") if isinstance(each, dict) else None
        if not isinstance(group, int | None):
            raise InputError(f"{each}: a group is a number, or null.")
        if isinstance(parts, str):
            pairs += parse_meaning(parts).pairs()
        elif isinstance(parts, list) and 0 < len(parts) < 4 and parts[0]:
            rest = (None if part in (None, "") else trim(str(part)) for part in parts[1:])
            pairs.append((Item(str(parts[0]).strip(), *rest), group))
        else:
            raise InputError(
                f"{each} is not an item. Write act(slot=value), or [act, slot, value]."
            )
    return Meaning.of(pairs)


def unmark(marked: str) -> tuple[str, list[Span]]:
    text, spans, done = "", [], 0
    for match in MARKUP.finditer(marked):
        text += marked[done : match.start()]
        spans.append(Span(len(text), len(text) + len(match[2]), parse_label(match[1])))
        text, done = text + match[2], match.end()
    return text + marked[done:], spans


def _turn(record: Record, key: str, folder: Path) -> Turn:
    text, spans = unmark(" ".join(_cell(record.get("sentence")).split()))
    key = "_".join(_cell(record.get("id")).split()) or key
    turn = Turn(key, "_".join(_cell(record.get("speaker")).split()) or key, text)
    intent = _cell(record.get("intent"))
    labels = _meaning(record.get("labels"))
    if not any(item.value for item in labels.items):
        turn.tags = tag_text(text, spans)
    marked = (label.with_value(text[start:end]) for start, end, label in spans)
    turn.items = [*[Item(intent)] * bool(intent), *labels.ungrouped]
    turn.items += [item for item in marked if item not in labels.items]
    turn.groups = list(map(list, labels.groups))
    if "context" in record:
        turn.context = _meaning(record["context"]).items
    if audio := _cell(record.get("audio")):
        # A path, never a command: a spreadsheet from someone else must not run anything.
        if audio.endswith("|") or not (folder / audio).is_file():
            raise InputError(f"there is no audio file {folder / audio}.")
        turn.wav = str((folder / audio).resolve())
    if "asr" in record:
        listed = record["asr"] if isinstance(record["asr"], list) else [record["asr"] or ""]
        if not all(isinstance(each, str) for each in listed):
            raise InputError("give the recogniser's output as a sentence, or a list of them.")
        turn.hyps["given"] = list(map(Hypothesis, listed or [""]))
        # With no labels, an empty sentence may be the true transcript of a noise.
        is_blank = not text and bool(turn.meaning.items) and any(listed)
        if record.get("sentence") is None or is_blank:
            turn.text = turn.tags = None
    if now := _cell(record.get("now")):
        parse_time(now)
        turn.tables["now"] = now
    return turn


def read_turns(path: Path, name: str, needs_labels: bool = True) -> Iterator[tuple[str, Turn]]:
    """Yield each turn with the set that its row names, or else `name`."""
    if "json" in path.suffix.lower():
        rows = _json_lines(path)
    else:
        rows = _marked_lines(path) if is_markup(path) else _sheet(path, needs_labels)
    for count, (number, record) in enumerate(rows, 1):
        try:
            if not _has_words(record, needs_labels):
                raise InputError('there is no "sentence", nor "asr" with "labels".')
            set_name = str(record.get("set") or name).strip().lower()
            if needs_labels and set_name not in SET_NAMES:
                raise InputError(
                    f"there is no set '{set_name}'. {suggest(set_name, SET_NAMES.values())}"
                )
            yield set_name, _turn(record, f"{name}{count:06}", path.parent)
        except InputError as error:
            raise InputError(f"{path}:{number}: {error}") from None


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
    return path.suffix.lower() == ".txt" and bool(MARKUP.search(read_text(path)))
