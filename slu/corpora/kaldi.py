"""A corpus of Kaldi data directories, which is checked and copied, and never changed."""

import logging
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from slu.corpora.datadir import LEARNING_SETS, is_data_directory, list_sets
from slu.corpora.repair import keys_of, load_set, write_subset
from slu.corpora.validation import Tables
from slu.errors import InputError
from slu.graph.sources import listed_lattice_paths
from slu.kaldi.tables import archive_path, recording_path, write_table
from slu.losses import report_loss

log = logging.getLogger(__name__)


def is_kaldi(source: Path) -> bool:
    return any(is_data_directory(source / name) for name in (".", "train", "test"))


def find_directories(source: Path) -> dict[str, Path]:
    """Return the sets by name. A lone directory is `train`, unless it is named `test`."""
    source = Path(os.path.abspath(source))  # noqa: PTH100  (A link keeps its own name.)
    if is_data_directory(source) and not is_data_directory(source / "train"):
        return {"test" if source.name == "test" else "train": source}
    sets = list_sets(source) if source.is_dir() else {}
    if "train" not in sets and list(sets) != ["test"]:
        raise InputError(f"{source} has no train/ directory.")
    return sets


def require_apart(output: Path, directories: Mapping[str, Path]) -> None:
    """Raise if the output is one of the sets, holds one or lies in one, by any link."""
    target = output.resolve()
    for directory in directories.values():
        places = (directory.resolve(), directory.parent.resolve() / directory.name)
        if any(place.is_relative_to(target) or target.is_relative_to(place) for place in places):
            raise InputError(
                f"{output} overlaps {directory}, a set of the corpus, which is only read. "
                "Name another directory for the output."
            )


def _absolute(name: str, directory: Path) -> str:
    """Find a file from the set, or as Kaldi does from the recipe that holds `data/`."""
    roots = (
        root for each in (directory, directory.resolve()) for root in (each, *each.parents[:2])
    )
    return next((str(root / name) for root in roots if os.path.isfile(root / name)), name)  # noqa: PTH113


def _make_paths_absolute(tables: Tables) -> None:
    """Make the scp tables' paths hold wherever the tables are copied to."""
    directory = tables.directory
    recordings = tables.rows.get("wav.scp", {})
    for key, name in recordings.items():
        if not name.endswith("|"):
            found = recording_path(directory / "wav.scp", _absolute(name, directory))
            recordings[key] = str(found)

    @cache
    def find_archive(table: str, name: str) -> Path:
        return archive_path(directory / table, _absolute(name, directory))

    for table in tables.rows.keys() & {"feats.scp", "cmvn.scp"}:
        for key, value in tables.rows[table].items():
            name, _, offset = value.rpartition(":")
            if name and offset.isdecimal():
                tables.rows[table][key] = f"{find_archive(table, name)}:{offset}"


def _held_out_keys(train: Tables, other: Tables) -> set[str]:
    """Return the ids of `train` that are in `other`, also with the speaker put before them."""
    speakers = other.rows.get("utt2spk", {})
    keys = keys_of(other)
    return keys_of(train) & {*keys, *(k.removeprefix(f"{speakers.get(k)}-") for k in keys)}


def _training_keys(sets: Mapping[str, Tables]) -> set[str]:
    """Return the keys of `train`, less those that `valid` or `dev` has."""
    train = sets["train"]
    held_out: set[str] = set()
    for name, other in sets.items():
        shared = _held_out_keys(train, other) if name != "train" else set()
        if name in (*LEARNING_SETS, "dev"):
            held_out |= shared
            continue
        # Such a set may be a part of train on purpose, or number its own utterances from 1.
        ours, theirs = train.rows.get("text", {}), other.rows.get("text", {})
        if same := sum(ours.get(key) == theirs.get(key) for key in shared):
            log.warning("%d utterances of %s are also in train, so it scores too well", same, name)
    report_loss(
        len(held_out),
        len(keys_of(train)),
        f"of {train.directory} are left out of train, as valid or dev has their ids",
        "Remove the old valid and dev, or give each utterance an id of its own.",
    )
    return keys_of(train) - held_out


def copy_sets(directories: Mapping[str, Path], output: Path) -> None:
    """Check every set, and then write each to `output` under its name."""
    sets = {name: load_set(directory) for name, directory in directories.items()}
    keys = {name: _training_keys(sets) if name == "train" else keys_of(sets[name]) for name in sets}
    for name, tables in sets.items():
        _make_paths_absolute(tables)
        write_subset(tables, keys[name], output / name)
        for scp in tables.directory.glob("hyps/*/slf.scp"):
            paths = {key: str(path.absolute()) for key, path in listed_lattice_paths(scp).items()}
            write_table(output / name / scp.relative_to(tables.directory), paths)
