"""Rewriting a data directory: mending it, and cutting sets from it."""

import logging
import random
import shutil
from collections.abc import Collection
from itertools import count
from pathlib import Path

from slu.corpora.datadir import GENERATED, GROUP_TAGS, UNTRANSCRIBED, DataDir, write_speakers
from slu.corpora.validation import Tables, first_misordered, require_usable
from slu.errors import InputError
from slu.kaldi.tables import write_table

log = logging.getLogger(__name__)

HELD_OUT_SHARE = 0.1


def _foreign_files(tables: Tables) -> list[Path]:
    """Return a decoder's own output, such as lattices, which is copied and never rewritten."""
    walk = (tables.directory / "hyps").walk(follow_symlinks=True)
    found = (folder / name for folder, _, names in walk for name in names if name[0] != ".")
    return [path for path in found if str(path.relative_to(tables.directory)) not in tables.rows]


def _ordered_names(tables: Tables, speakers: dict[str, str]) -> dict[str, tuple[str, str]]:
    """Return an id and a speaker for each key, renamed if need be so that both sort alike."""
    if not first_misordered(speakers):
        return {key: (key, speaker) for key, speaker in speakers.items()}
    if _foreign_files(tables):
        log.warning(
            "%s: ids that lattices use cannot be renamed, so Kaldi's order is off", tables.directory
        )
        return {key: (key, speaker) for key, speaker in speakers.items()}
    width = max(map(len, speakers.values()))
    padded = {speaker: speaker.rjust(width, "0") for speaker in speakers.values()}
    if len(set(padded.values())) < len(padded):
        padded = {
            name: f"{n:0{len(str(len(padded)))}}{name:_>{width}}" for n, name in enumerate(padded)
        }
    log.info("%s: put the speaker before each id, so that both sort alike", tables.directory)
    return {key: (f"{padded[name]}-{key}", padded[name]) for key, name in speakers.items()}


def write_subset(tables: Tables, keys: Collection[str], target: Path) -> None:
    """Write the utterances `keys` to `target`, in Kaldi's order."""
    speakers = tables.rows.get("utt2spk", {})
    names = _ordered_names(tables, {key: speakers.get(key) or key for key in sorted(keys)})
    segments = tables.rows.get("segments", {})
    recordings = (segments[key].partition(" ")[0] for key in keys if key in segments)
    new_names = {
        "utterance": {key: new for key, (new, _) in names.items()},
        "speaker": {speakers.get(key, key): new for key, (_, new) in names.items()},
        "recording": {recording: recording for recording in recordings},
    }
    for name, rows in tables.rows.items():
        renamed = new_names[tables.keyed_by(name)]
        owners = {key: tables.owner(name, key) for key in rows}
        kept = {
            renamed[owner] + key[len(owner) :]: rows[key]
            for key, owner in owners.items()
            if owner in renamed
        }
        if not kept and name in ("tags", GROUP_TAGS, GENERATED, UNTRANSCRIBED):
            (target / name).unlink(missing_ok=True)
        elif name not in ("utt2spk", "spk2utt"):
            write_table(target / name, kept)
    write_speakers(target, dict(names.values()))
    if target != tables.directory:
        for path in _foreign_files(tables):
            copy = target / path.relative_to(tables.directory)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)


def keys_of(tables: Tables) -> set[str]:
    return {key for name in tables.complete for key in tables.rows[name]}


def load_set(directory: Path) -> Tables:
    """Return a usable set's tables, with its generated and untranscribed utterances listed."""
    tables = require_usable(directory)
    blank = dict.fromkeys(sorted(keys_of(tables)), "")
    if DataDir(directory).is_generated:
        tables.rows[GENERATED] = blank
    if "text" not in tables.rows:
        tables.rows["text"] = tables.rows[UNTRANSCRIBED] = blank
    return tables


def put_in_order(directory: Path) -> None:
    """Rewrite a set that we wrote ourselves, if Kaldi's tools would refuse it."""
    tables = Tables(directory)
    if any(tables.faults()):
        write_subset(tables, keys_of(tables), directory)


def back_up(tables: Tables) -> Path:
    folders = (tables.directory / (f".backup.{n}" if n else ".backup") for n in count())
    backup = next(folder for folder in folders if not folder.exists())
    for name in tables.rows:
        (backup / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(tables.directory / name, backup / name)
    return backup


def _require_own_files(tables: Tables) -> None:
    """Raise if mending the directory would change files elsewhere, through a link."""
    directory = tables.directory
    root = directory.resolve()
    linked = [directory] if directory.is_symlink() else []
    paths = (directory / name for name in (*tables.rows, "utt2spk", "spk2utt"))
    for path in [*linked, *(path for path in paths if not path.resolve().is_relative_to(root))]:
        raise InputError(
            f"{path} is a link to {path.resolve()}, which others may use, so nothing was changed. "
            "Fix a copy made with cp -rL, or name the directory that holds the files."
        )


def fix(directory: Path) -> None:
    """Sort, and keep the utterances that every table agrees on."""
    tables = Tables(directory)
    if tables.unreadable:
        raise InputError(tables.unreadable[0].message)
    faults = list(tables.faults())
    if not faults:
        return
    _require_own_files(tables)
    dropped = {fault.drop: fault.message for fault in faults if fault.drop}
    keys = keys_of(tables) - dropped.keys()
    if not keys:
        raise InputError(f"{directory}: no utterance is in every table, so nothing was changed.")
    for name in tables.nbest:
        strays = [key for key in tables.rows[name] if tables.owner(name, key) not in keys]
        if strays and len(strays) == len(tables.rows[name]):
            raise InputError(
                f"{directory / name}: no key is an utterance and a rank, such as u1-1."
            )
        if strays:
            log.warning("dropped %d lines of %s, from '%s' on", len(strays), name, strays[0])
    backup = back_up(tables)
    write_subset(tables, keys, directory)
    for key, reason in dropped.items():
        log.warning("dropped %s: %s", key, reason)
    log.info("kept %d utterances of %s; the old tables are in %s", len(keys), directory, backup)


def split_off(train: Path, names: list[str], among: Collection[str]) -> None:
    """Move a tenth of the utterances `among` to each named set, a whole speaker at a time."""
    tables, unit = Tables(train), "speaker"
    remaining = keys_of(tables)
    speakers = tables.rows.get("utt2spk", {})
    groups: dict[str, list[str]] = {}
    for key in sorted(among):
        groups.setdefault(speakers.get(key, key), []).append(key)
    if len(groups) <= len(names):
        groups, unit = {key: [key] for key in sorted(among)}, "utterance (too few speakers)"
    if len(groups) <= len(names):
        raise InputError(f"{train}: too few utterances to split off {' and '.join(names)}.")
    order = list(groups.values())
    random.Random(0).shuffle(order)
    wanted = max(1, round(HELD_OUT_SHARE * len(among)))
    # A speaker who holds much of the data belongs in the training set.
    order.sort(key=lambda keys: -len(keys) if len(keys) > 2 * wanted else 0)
    for position, name in enumerate(names):
        keys: list[str] = []
        while len(keys) < wanted and len(order) > len(names) - position:
            keys += order.pop()
        write_subset(tables, keys, train.with_name(name))
        remaining -= set(keys)
        log.info("split %s off train by %s: %d utterances", name, unit, len(keys))
    write_subset(tables, remaining, train)
