"""Finding the faults of a data directory."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from slu.corpora.datadir import (
    GENERATED,
    GROUP_TAGS,
    UNTRANSCRIBED,
    DataDir,
    invert,
    parse_time,
    read_spans,
)
from slu.domain.items import parse_items
from slu.domain.meaning import parse_meaning
from slu.domain.text import MAX_TOKENS, tokens
from slu.errors import InputError
from slu.kaldi.nbest import parse_score, split_key
from slu.kaldi.tables import read_rows, read_table

# Tables with a line for every utterance, and those that may leave some out.
COMPLETE = ("utt2spk", "text", "semantic", "tags", "segments", "wav.scp", "feats.scp")
PARTIAL = ("context", "now", GROUP_TAGS, UNTRANSCRIBED, GENERATED, "utt2dur", "utt2num_frames")


class Fault(NamedTuple):
    """A fault. A `harmless` one troubles only Kaldi's tools. `drop` is an unusable utterance."""

    message: str
    harmless: bool = False
    drop: str | None = None


class Tables:
    """A directory's tables, read leniently, with the line of each key."""

    def __init__(self, directory: Path) -> None:
        if not directory.is_dir():
            raise InputError(f"there is no data directory {directory}.")
        self.directory = directory
        self.rows: dict[str, dict[str, str]] = {}
        self.lines: dict[str, dict[str, int]] = {}
        self.unreadable: list[Fault] = []
        self._faults: list[Fault] = []
        lists = [*directory.glob("hyps/*/text"), *directory.glob("hyps/*/score")]
        self.nbest = sorted(str(path.relative_to(directory)) for path in lists)
        networks = directory.glob("hyps/*/sausages")
        self.partial = [*PARTIAL, *sorted(str(path.relative_to(directory)) for path in networks)]
        for name in (*COMPLETE, *self.partial, "spk2utt", *self.nbest):
            if (directory / name).exists():
                try:
                    self._read(name)
                except InputError as error:
                    self.unreadable.append(Fault(str(error)))
        exempt = {"wav.scp"} if "segments" in self.rows else set()
        # Generated utterances keep their tags beside real ones that have none.
        if (
            self.rows.get(GENERATED)
            and self.rows[GENERATED].keys() == self.rows.get("tags", {}).keys()
        ):
            exempt.add("tags")
        self.complete = [name for name in COMPLETE if name in self.rows.keys() - exempt]
        self._read_further_tables()

    def keyed_by(self, name: str) -> str:
        """Return what a table's keys name: an utterance, a speaker or a recording."""
        if name.startswith("spk2") or name == "cmvn.scp":
            return "speaker"
        is_recording = name.startswith("reco2") or name == "wav.scp"
        return "recording" if is_recording and "segments" in self.rows else "utterance"

    def _read_further_tables(self) -> None:
        """Read, unchecked, any other file that has one line a key, such as `spk2gender`."""
        known = {
            "utterance": {key for name in self.complete for key in self.rows[name]},
            "speaker": set(self.rows.get("utt2spk", {}).values()),
            "recording": set(self.rows.get("wav.scp", ())),
        }
        for path in sorted(self.directory.glob("[!.]*")):
            if path.is_file() and path.name not in self.rows:
                with suppress(InputError):
                    rows = read_table(path)
                    if not known[self.keyed_by(path.name)].isdisjoint(rows):
                        self.rows[path.name] = rows

    def _read(self, name: str) -> None:
        found = list(read_rows(self.directory / name))
        rows, lines = self.rows.setdefault(name, {}), self.lines.setdefault(name, {})
        for number, key, value in found:
            if key in rows:
                message = f"the key '{key}' is also on line {lines[key]}. Keep one line."
                drop = self.owner(name, key) if value != rows[key] and name != "spk2utt" else None
                self._faults.append(
                    Fault(f"{self.directory / name}:{number}: {message}", drop=drop)
                )
            else:
                rows[key], lines[key] = value, number
        for before, key in pairwise(rows):
            if before > key:
                message = f"'{key}' is out of order. Kaldi needs LC_ALL=C sort; slu fix sorts."
                self._faults.append(Fault(f"{self.place(name, key)}: {message}", harmless=True))
                break

    def owner(self, name: str, key: str) -> str:
        """Return the utterance that a table's key belongs to."""
        return key.rpartition("-")[0] if name in self.nbest else key

    def place(self, name: str, key: str) -> str:
        return f"{self.directory / name}:{self.lines[name][key]}"

    def faults(self) -> Iterator[Fault]:
        yield from self.unreadable
        yield from self._faults
        if not any(self.rows[name] for name in self.complete) and not self.unreadable:
            yield Fault(f"{self.directory}: there are no utterances. Write text and utt2spk.")
        yield from self._key_faults()
        yield from self._value_faults()
        yield from self._speaker_faults()

    def _key_faults(self) -> Iterator[Fault]:
        table_of = {key: name for name in reversed(self.complete) for key in self.rows[name]}
        for key, table in table_of.items():
            if lacking := [name for name in self.complete if key not in self.rows[name]]:
                message = f"the key '{key}' is not in {', '.join(lacking)}."
                yield Fault(f"{self.place(table, key)}: {message}", drop=key)
        for name in (*self.partial, *self.nbest):
            for key in self.rows.get(name, ()):
                if self.owner(name, key) not in table_of:
                    hint = " N-best keys end in a rank: u1-1." if name in self.nbest else ""
                    yield Fault(f"{self.place(name, key)}: '{key}' is no utterance here.{hint}")
        for name in self.nbest:
            scores, texts = name, name.removesuffix("score") + "text"
            if name.endswith("score") and {scores, texts} <= self.rows.keys():
                for key in sorted(self.rows[scores].keys() ^ self.rows[texts].keys()):
                    table, other = (scores, texts) if key in self.rows[scores] else (texts, scores)
                    yield Fault(f"{self.place(table, key)}: the key '{key}' is not in {other}.")

    def _value_faults(self) -> Iterator[Fault]:
        text = self.rows.get("text", {})
        checks: dict[str, Callable[[str, str], object]] = {
            "utt2spk": lambda _, value: _need(len(value.split()) == 1, "give one speaker."),
            "text": lambda _, value: _check_length(value),
            "semantic": lambda _, value: parse_meaning(value),
            "context": lambda _, value: parse_items(value),
            "now": lambda _, value: parse_time(value),
            "tags": lambda key, value: key in text and read_spans(text[key], value),
            GROUP_TAGS: lambda key, value: key in text and read_spans(text[key], value),
            "wav.scp": lambda _, value: _need(bool(value), "give a path, or a command and |."),
            "segments": lambda _, value: self._check_segment(value),
        }
        for name in self.nbest:
            is_score = name.endswith("score")
            checks[name] = (
                (lambda _, v: parse_score(v)) if is_score else (lambda k, _: split_key(k))
            )
        for name, check in checks.items():
            for key, value in self.rows.get(name, {}).items():
                try:
                    check(key, value)
                except ValueError as error:
                    yield Fault(f"{self.place(name, key)}: {key}: {error}")

    def _check_segment(self, value: str) -> None:
        _need(len(value.split()) == 3, "write: utterance recording start end.")
        recording, start, end = value.split()
        _need(recording in self.rows.get("wav.scp", {}), f"wav.scp has no recording '{recording}'.")
        _need(float(start) >= 0 and (float(start) < float(end) or end == "-1"), "it has no length.")

    def _speaker_faults(self) -> Iterator[Fault]:
        if "utt2spk" not in self.rows:
            yield Fault(f"{self.directory}: there is no utt2spk. slu fix writes one.", True)
            return
        speakers = self.rows["utt2spk"]
        listed = {
            name: " ".join(sorted(v.split())) for name, v in self.rows.get("spk2utt", {}).items()
        }
        if listed != invert(speakers):
            message = "it is missing, or disagrees with utt2spk. slu fix writes it."
            yield Fault(f"{self.directory / 'spk2utt'}: {message}", harmless=True)
        if key := first_misordered(speakers):
            message = (
                f"'{key}' sorts differently by speaker. slu fix puts the speaker before each id."
            )
            yield Fault(f"{self.place('utt2spk', key)}: {message}", harmless=True)


def first_misordered(speakers: dict[str, str]) -> str | None:
    pairs = pairwise(sorted(speakers))
    return next((key for before, key in pairs if speakers[before] > speakers[key]), None)


def _need(holds: bool, message: str) -> None:
    if not holds:
        raise InputError(message)


def _check_length(text: str) -> None:
    short = len(text) <= MAX_TOKENS or len(tokens(text)) <= MAX_TOKENS
    _need(short, f"longer than the limit of {MAX_TOKENS} tokens. Split the utterance.")


def require_usable(directory: Path) -> Tables:
    """Return a directory's tables, or raise for the faults that could change a result."""
    tables = Tables(directory)
    if faults := [fault.message for fault in tables.faults() if not fault.harmless]:
        more = [f"and {len(faults) - 10} more."] if len(faults) > 10 else []
        advice = f"slu validate {directory} lists the faults, and slu fix mends what it can."
        raise InputError("\n".join([*faults[:10], *more, advice]))
    return tables


def require_no_leak(train: Path, others: list[Path]) -> None:
    """Raise if an utterance of a held-out set, with the same id and words, is in `train` too."""
    learnt = DataDir(train).text.items()
    for other in others:
        if leaked := sorted(learnt & DataDir(other).text.items()):
            raise InputError(
                f"{len(leaked)} utterances of {other} are in {train} too, such as "
                f"'{leaked[0][0]}'. Take them out of one."
            )
