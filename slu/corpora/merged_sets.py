"""One data directory, written from the sets of several corpora."""

import logging
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from slu.corpora.datadir import GENERATED, DataDir, write_speakers
from slu.corpora.repair import keys_of
from slu.corpora.validation import Tables
from slu.errors import InputError
from slu.graph.sources import MERGED, MERGED_KEYS, read_source
from slu.graph.wordgraph import WordGraph
from slu.kaldi.nbest import Hypothesis, write_nbest
from slu.kaldi.tables import write_table

log = logging.getLogger(__name__)

type _Lists = dict[str, list[Hypothesis]]


@dataclass
class Piece:
    """A set of the corpus numbered `part`. `prefix` goes before its ids and speakers."""

    part: int
    tables: Tables
    prefix: str = ""

    @cached_property
    def keys(self) -> set[str]:
        return keys_of(self.tables)

    @cached_property
    def real(self) -> set[str]:
        return self.keys - self.tables.rows.get(GENERATED, {}).keys()

    @cached_property
    def sources(self) -> dict[str, Path]:
        return DataDir(self.tables.directory).sources

    def speakers(self) -> dict[str, str]:
        return {key: self.tables.rows.get("utt2spk", {}).get(key, key) for key in self.keys}

    def names(self) -> Iterator[tuple[str, str]]:
        """Yield each name that must be unique in a merged set, after its kind."""
        yield from (("utterance", key) for key in self.keys)
        yield from (("speaker", speaker) for speaker in self.speakers().values())
        yield from (("recording", key) for key in self.tables.rows.get("wav.scp", ()))


def _rows(piece: Piece, has_segments: bool) -> dict[str, dict[str, str]]:
    """Return the piece's tables, but for hypotheses, under the merged set's ids."""
    own = {name: rows for name, rows in piece.tables.rows.items() if "/" not in name}
    own.pop("spk2utt", None)
    own["utt2spk"] = piece.speakers()
    if has_segments and "wav.scp" in own:
        own.setdefault("segments", {key: f"{key} 0 -1" for key in piece.keys})
    # These tables' values start with a name.
    prefixes = dict.fromkeys(("utt2spk", "segments"), piece.prefix)
    return {
        name: {piece.prefix + key: prefixes.get(name, "") + value for key, value in rows.items()}
        for name, rows in own.items()
    }


def _merge_tables(pieces: Sequence[Piece], set_name: str) -> dict[str, dict[str, str]]:
    """Join the tables. One that must cover every utterance, and does not, is left out."""
    has_segments = any("segments" in piece.tables.rows for piece in pieces)
    merged: dict[str, dict[str, str]] = defaultdict(dict)
    for piece in pieces:
        for name, rows in _rows(piece, has_segments).items():
            merged[name] |= rows

    def lacking(name: str) -> list[Piece]:
        return [piece for piece in pieces if name in merged and name not in piece.tables.rows]

    for piece in lacking("semantic"):
        raise InputError(
            f"{piece.tables.directory} has no labels, and another corpus's {set_name} set has. "
            "Add a semantic table, or give the set another name."
        )
    if any(key not in merged.get("tags", ()) for key in merged["utt2spk"]) and "tags" in merged:
        generated = merged.get(GENERATED, {})
        if unused := merged["tags"].keys() - generated.keys():
            log.warning(
                "%s: the tags of %d utterances are left out, as others have none",
                set_name,
                len(unused),
            )
        merged["tags"] = {key: tags for key, tags in merged["tags"].items() if key in generated}
        if not generated or merged["tags"].keys() != generated.keys():
            del merged["tags"]
    for name, companion in (("wav.scp", "segments"), ("feats.scp", "cmvn.scp")):
        if others := lacking(name):
            count = sum(len(piece.keys) for piece in others)
            log.warning("%s: %s is left out, as it lacks %d utterances", set_name, name, count)
            del merged[name]
            merged.pop(companion, None)
    return merged


def _is_ranked_only(lists: _Lists) -> bool:
    return any(len(each) > 1 and each[0].score is None for each in lists.values())


def _write_lists(directory: Path, pieces: Sequence[_Lists]) -> None:
    """Write lists as one. Beside lists that have scores, a lone hypothesis gets the score 0."""
    lists = {key: each for piece in pieces for key, each in piece.items()}
    if any(each[0].score is not None for each in lists.values()):
        lists = {key: [Hypothesis(h.text, h.score or 0.0) for h in lists[key]] for key in lists}
    write_nbest(directory, lists)


def _merge_source(pieces: Sequence[Piece], name: str, target: Path) -> None:
    """Write one n-best list if it can hold every piece's hypotheses, or else each piece's own."""
    lists: list[_Lists] = []
    lattices: list[Piece] = []
    for piece in pieces:
        if name in piece.sources:
            source = read_source(piece.sources[name])
            found = ((piece.prefix + key, source[key]) for key in piece.keys if key in source)
            if isinstance(next(iter(source.values()), None), WordGraph):
                lattices.append(piece)
            else:
                lists.append({k: list(v) for k, v in found if not isinstance(v, WordGraph)})
        elif target.parents[1].name == "train" and not piece.sources:
            texts = piece.tables.rows["text"]
            lists.append({piece.prefix + key: [Hypothesis(texts[key])] for key in piece.keys})
    is_scored = any(each[0].score is not None for piece in lists for each in piece.values())
    if not lattices and not (is_scored and any(map(_is_ranked_only, lists))):
        _write_lists(target, lists)
        return
    for number, piece in enumerate(lattices, 1):
        folder = shutil.copytree(piece.sources[name], target / MERGED / str(number))
        write_table(folder / MERGED_KEYS, {piece.prefix + key: key for key in piece.keys})
    for number, each in enumerate(lists, len(lattices) + 1):
        write_nbest(target / MERGED / str(number), each)
        write_table(target / MERGED / str(number) / MERGED_KEYS, {key: key for key in each})


def write_merged(pieces: Sequence[Piece], target: Path) -> None:
    """Write the pieces as one set.

    In `train`, a piece with no hypotheses gets its text as the only hypothesis of each source.
    """
    tables = _merge_tables(pieces, target.name)
    write_speakers(target, tables.pop("utt2spk"))
    for name, rows in tables.items():
        write_table(target / name, rows)
    for name in sorted({name for piece in pieces for name in piece.sources}):
        _merge_source(pieces, name, target / "hyps" / name)
    for piece in pieces:
        if "wav.scp" in tables and (recordings := piece.tables.directory / "wav").is_dir():
            shutil.copytree(recordings, target / "wav", dirs_exist_ok=True)
