"""Several prepared corpora as one: their sets by name, and their ontologies."""

import logging
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from msgspec.structs import asdict, replace

from slu.corpora.completion import complete, require_vacant
from slu.corpora.datadir import LEARNING_SETS, DataDir, list_sets
from slu.corpora.kaldi import require_apart
from slu.corpora.merged_sets import Piece, write_merged
from slu.corpora.origin import Origin
from slu.corpora.repair import load_set, put_in_order
from slu.domain.ontology import FILE, Ontology, Slot, distinct
from slu.domain.templates import Grammar, load_grammars
from slu.errors import InputError

log = logging.getLogger(__name__)


@dataclass
class Part:
    """One corpus's sets. A drafted ontology counts as none, and an assumed language too."""

    name: str
    sets: dict[str, Path]
    ontology: Ontology | None
    language: str | None
    split_off: Sequence[str] = ()
    grammars: Sequence[Grammar] = ()

    @classmethod
    def load(cls, directory: Path) -> "Part":
        if not directory.is_dir() or not (sets := list_sets(directory)):
            raise InputError(f"{directory} holds no sets. Make it with slu prepare.")
        origin, lang = Origin.load(directory), directory / "lang"
        ontology = Ontology.load(lang) if (lang / FILE).exists() else None
        language = ontology.language if ontology and not origin.assumed_language else None
        written = None if origin.drafted_ontology else ontology
        return cls(
            str(directory), sets, written, language, origin.split_off, load_grammars(directory)
        )


def _language(parts: Sequence[Part]) -> str | None:
    known = [part for part in parts if part.language]
    for part in known:
        if part.language != known[0].language:
            raise InputError(
                f"{known[0].name} is in the language '{known[0].language}', and {part.name} in "
                f"'{part.language}'. Give corpora of one language."
            )
    return known[0].language if known else None


def _join_slots(name: str, first: Slot, second: Slot) -> Slot:
    synonyms = {
        value: list(distinct([*first.synonyms.get(value, ()), *second.synonyms.get(value, ())]))
        for value in first.synonyms | second.synonyms
    }
    joined, other = (
        replace(
            slot,
            values=distinct([*first.values, *second.values]),
            synonyms=synonyms,
            unspoken=distinct([*first.unspoken, *second.unspoken]),
            open=first.open or second.open,
        )
        for slot in (first, second)
    )
    for key, value in asdict(joined).items():
        if value != getattr(other, key):
            raise InputError(f"two ontologies give the slot '{name}' a different {key}. Keep one.")
    return joined


def _join_ontologies(first: Ontology, second: Ontology) -> Ontology:
    slots = dict(first.slots)
    for name, slot in second.slots.items():
        slots[name] = _join_slots(name, slots[name], slot) if name in slots else slot
    pronunciations = dict(first.pronunciations)
    for word, entries in second.pronunciations.items():
        known = pronunciations.get(word, [])
        pronunciations[word] = known + [phones for phones in entries if phones not in known]
    return replace(
        first,
        acts=list(distinct([*first.acts, *second.acts])),
        slots=slots,
        pronunciations=pronunciations,
        value_files=second.value_files | first.value_files,
        ignore=list(distinct([*first.ignore, *second.ignore])),
    )


def _ontology(parts: Sequence[Part]) -> Ontology | None:
    """Join the written ontologies, and draft the acts and slots that only the other parts use."""
    if not (written := [part.ontology for part in parts if part.ontology]):
        return None
    ontology = reduce(_join_ontologies, written)
    items = [
        item
        for part in parts
        for name, path in part.sets.items()
        if not part.ontology and (name == "train" or name in part.split_off)
        for labels in DataDir(path).semantic.values()
        for item in labels
    ]
    if not items:
        return ontology
    draft = Ontology.draft(ontology.language, items)
    slots = {name: slot for name, slot in draft.slots.items() if name not in ontology.slots}
    if slots:
        log.info("added open slots that only the labels have: %s", ", ".join(slots))
    # An ontology that lists no acts allows any.
    acts = draft.acts if ontology.acts else []
    return _join_ontologies(ontology, Ontology(ontology.language, acts, slots))


def _pieces(parts: Sequence[Part]) -> dict[str, list[Piece]]:
    """Group the parts' sets by name. Those that were split off go back into `train`."""
    pieces: dict[str, list[Piece]] = defaultdict(list)
    for number, part in enumerate(parts, 1):
        for name, path in part.sets.items():
            piece = Piece(number, load_set(path))
            pieces["train" if name in part.split_off else name].append(piece)
    return pieces


def _without_displaced(pieces: dict[str, list[Piece]]) -> dict[str, list[Piece]]:
    """Leave out the generated sets whose place real utterances take."""
    real = {name for name, each in pieces.items() if any(piece.real for piece in each)}
    if "train" in real:
        real |= {"valid"} if real - set(LEARNING_SETS) else {"valid", "dev"}
    kept = {}
    for name, each in pieces.items():
        stays = [piece for piece in each if piece.real or name == "train" or name not in real]
        if len(stays) < len(each):
            log.info("real utterances take the place of the generated %s set", name)
        if stays:
            kept[name] = stays
    return kept


def _set_prefixes(pieces: Sequence[Piece]) -> None:
    """Give a prefix to each part that has an id or a speaker of an earlier one."""
    taken: set[tuple[str, str]] = set()
    for number in sorted({piece.part for piece in pieces}):
        own = [piece for piece in pieces if piece.part == number]
        names = {name for piece in own for name in piece.names()}
        prefix = ""
        while any((kind, prefix + name) in taken for kind, name in names):
            prefix += f"c{number}-"
        if prefix:
            log.info("put %s before corpus %d's ids and speakers, as they clash", prefix, number)
        for piece in own:
            piece.prefix = prefix
        taken |= {(kind, prefix + name) for kind, name in names}


def merge_parts(parts: Sequence[Part], output: Path) -> None:
    """Write the merged sets and ontology, and split off what is then missing."""
    language, pieces = _language(parts), _without_displaced(_pieces(parts))
    require_vacant(output, pieces)
    ontology = _ontology(parts)
    _set_prefixes([piece for name in LEARNING_SETS for piece in pieces.get(name, [])])
    for name, each in pieces.items():
        if name not in LEARNING_SETS:
            _set_prefixes(each)
    # A held-out utterance needs hypotheses of its own, if the corpus has any.
    recognised = [piece for piece in pieces.get("train", []) if piece.sources]
    preferred = {piece.prefix + key for piece in recognised for key in piece.real}
    for name, each in pieces.items():
        write_merged(each, output / name)
        put_in_order(output / name)
    complete(
        output, ontology, language, preferred, [each for part in parts for each in part.grammars]
    )


def merge(directories: Sequence[Path], output: Path) -> None:
    """Merge the outputs of `slu prepare`, which are only read."""
    parts = [Part.load(directory) for directory in directories]
    for part in parts:
        require_apart(output, part.sets)
    merge_parts(parts, output)
    for directory in directories:
        for source in sorted(directory.glob("sources/*")):
            if not (copy := output / "sources" / source.name).exists():
                shutil.copytree(source, copy)
