"""The data directory: Kaldi's tables, with `semantic`, `context`, `tags` and `hyps/`."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path

from slu.corpora.labels import resolve
from slu.corpora.origin import Origin
from slu.domain.items import Item, format_items, parse_items
from slu.domain.meaning import Meaning, parse_meaning
from slu.domain.ontology import Ontology
from slu.domain.tags import Span, in_characters, tag_text, tagged_units, to_spans
from slu.domain.templates import Grammar
from slu.errors import InputError
from slu.kaldi.nbest import Hypothesis, write_nbest
from slu.kaldi.tables import read_parsed, write_table

SETS = ("train", "valid", "dev", "test")
# Every other set is only scored.
LEARNING_SETS = ("train", "valid")

# Tables of keys alone: the utterances whose `text` is a hypothesis, and in a set that also has
# real utterances, those that were generated.
UNTRANSCRIBED, GENERATED = "untranscribed", "generated"
# Like `tags`, with one span for each group of the meaning. It may leave utterances out.
GROUP_TAGS = "group_tags"


@dataclass
class Turn:
    """One utterance, as a corpus reader gives it. Sets are split by `speaker`.

    `items` are those outside its `groups`.
    """

    key: str
    speaker: str
    text: str | None = None
    items: list[Item] | None = None
    context: list[Item] | None = None
    tags: list[str] | None = None
    wav: str | None = None
    hyps: dict[str, list[Hypothesis]] = field(default_factory=dict)
    # Its line in any further tables, by their names.
    tables: dict[str, str] = field(default_factory=dict)
    groups: list[list[Item]] = field(default_factory=list)

    @property
    def meaning(self) -> Meaning:
        return Meaning(tuple(self.items or ()), tuple(map(tuple, self.groups)))

    def place_groups(self, places: Iterable[tuple[int, int]]) -> None:
        """Record which characters of the text each group has."""
        spans = [Span(start, end, Item("group")) for start, end in places]
        self.tables[GROUP_TAGS] = " ".join(tag_text(self.text or "", spans))


@dataclass
class Corpus:
    """A corpus as a reader returns it. With no ontology, one is drafted from its labels."""

    language: str
    sets: dict[str, list[Turn]]
    ontology: Ontology | None = None
    grammars: list[Grammar] = field(default_factory=list)


def is_data_directory(path: Path) -> bool:
    return any((path / name).is_file() for name in ("text", "utt2spk", "semantic"))


def list_sets(root: Path) -> dict[str, Path]:
    """Return the data directories under `root` by name, those of `SETS` first."""
    names = dict.fromkeys([*SETS, *sorted(path.name for path in root.iterdir())])
    return {
        name: root / name
        for name in names
        if is_data_directory(root / name)
        and name not in ("local", "sources")
        and not name.startswith((".", "lang"))
    }


def parse_time(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise InputError(f"'{text}' is not an ISO time. Write it as 2027-03-05T19:30.") from None


def write_speakers(directory: Path, speakers: Mapping[str, str]) -> None:
    write_table(directory / "utt2spk", speakers)
    write_table(directory / "spk2utt", invert(speakers))


def invert(speakers: Mapping[str, str]) -> dict[str, str]:
    utterances = defaultdict(list)
    for key in sorted(speakers):
        utterances[speakers[key]].append(key)
    return {speaker: " ".join(keys) for speaker, keys in utterances.items()}


def write_turns(directory: Path, turns: Iterable[Turn]) -> None:
    """Write each table that some turn has an entry for."""
    by_key: dict[str, Turn] = {}
    for turn in turns:
        if by_key.setdefault(turn.key, turn) is not turn:
            raise InputError(
                f"two utterances of the {directory.name} set have the id '{turn.key}'."
            )
    tables: dict[str, dict[str, str]] = defaultdict(dict)
    sources: dict[str, dict[str, list[Hypothesis]]] = defaultdict(dict)
    for key, turn in by_key.items():
        row = {
            "text": turn.text,
            "semantic": None if turn.items is None else str(turn.meaning),
            "context": None if turn.context is None else format_items(turn.context),
            "tags": None if turn.tags is None else " ".join(turn.tags),
            "wav.scp": turn.wav,
        }
        for name, value in (row | turn.tables).items():
            if value is not None:
                tables[name][key] = value
        for source, hypotheses in turn.hyps.items():
            sources[source][key] = hypotheses
    write_speakers(directory, {key: turn.speaker for key, turn in by_key.items()})
    for name, table in tables.items():
        write_table(directory / name, table)
    for source, lists in sources.items():
        write_nbest(directory / "hyps" / source, lists)


class DataDir:
    """A set's tables, each read when first used. A table that the set lacks is empty."""

    def __init__(self, path: Path, keys: Container[str] | None = None) -> None:
        """Open a data directory. With `keys`, only those utterances are read."""
        if not path.is_dir():
            raise InputError(f"there is no data directory {path}.")
        self.path, self._keys = path, keys

    def table(self, name: str) -> dict[str, str]:
        return self._parsed(name, str)

    def _parsed[T](self, name: str, parse: Callable[[str], T]) -> dict[str, T]:
        path = self.path / name
        return read_parsed(path, parse, self._keys) if path.exists() else {}

    @cached_property
    def speakers(self) -> dict[str, str]:
        return read_parsed(self.path / "utt2spk", str, self._keys)

    @cached_property
    def text(self) -> dict[str, str]:
        return self.table("text")

    @cached_property
    def untranscribed(self) -> set[str]:
        """The utterances whose `text` is a hypothesis that stands in for a transcript."""
        return set(self.table(UNTRANSCRIBED))

    @cached_property
    def transcripts(self) -> dict[str, str]:
        """The lines of `text` that word errors can be counted against."""
        return {key: text for key, text in self.text.items() if key not in self.untranscribed}

    @cached_property
    def _origin(self) -> tuple[str, Origin]:
        path = self.path.resolve()
        return path.name, Origin.load(path.parent)

    @property
    def is_generated(self) -> bool:
        """Whether every utterance was generated from templates."""
        name, origin = self._origin
        return name in origin.generated

    @property
    def is_put_back(self) -> bool:
        name, origin = self._origin
        return name in origin.put_back

    @cached_property
    def generated(self) -> set[str]:
        """The utterances that were generated from templates."""
        return set(self.speakers if self.is_generated else self.table(GENERATED))

    @cached_property
    def now(self) -> dict[str, datetime]:
        """The time at which each utterance was spoken, where it is known."""
        return self._parsed("now", parse_time)

    @cached_property
    def sources(self) -> dict[str, Path]:
        """The paths of the given hypotheses, by their source's name."""
        return {path.name: path for path in sorted(self.path.glob("hyps/[!.]*"))}

    @cached_property
    def meanings(self) -> dict[str, Meaning]:
        return self._parsed("semantic", parse_meaning)

    @cached_property
    def semantic(self) -> dict[str, list[Item]]:
        """Each utterance's distinct items, whichever groups they are in."""
        return {key: meaning.items for key, meaning in self.meanings.items()}

    def resolved(self, ontology: Ontology) -> dict[str, Meaning]:
        """Return `meanings` with their typed values resolved, which is what systems must give."""
        return resolve(self.meanings, ontology, self.now)

    @cached_property
    def context(self) -> dict[str, list[Item]]:
        # A dialogue system repeats its turns.
        parsed = lru_cache(maxsize=4096)(parse_items)
        return self._parsed("context", lambda turn: list(parsed(turn)))

    @cached_property
    def spans(self) -> dict[str, list[Span]]:
        """The `tags` table, as spans over the characters of `text`."""
        return self._spans("tags")

    @cached_property
    def group_spans(self) -> dict[str, list[Span]]:
        return self._spans(GROUP_TAGS)

    def _spans(self, name: str) -> dict[str, list[Span]]:
        found = {}
        for key, line in self.table(name).items():
            try:
                found[key] = read_spans(self.text.get(key, ""), line)
            except InputError as error:
                raise InputError(f"{self.path / name}: {key}: {error}") from None
        return found


def read_spans(text: str, tags: str) -> list[Span]:
    each = tags.split()
    return in_characters(to_spans(each), tagged_units(text, len(each)))
