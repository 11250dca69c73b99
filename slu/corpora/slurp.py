"""SLURP (Bastianelli et al., 2020), with MASSIVE's English text where its `train` is absent."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from slu.corpora.datadir import Corpus, Turn
from slu.corpora.markup import unmark
from slu.domain.items import Item
from slu.domain.tags import tag_text
from slu.errors import InputError
from slu.files import read_lines
from slu.kaldi.nbest import Hypothesis

# SLURP's reference values and its recogniser both write "today 's".
_CLITIC = re.compile(r"(?<=\w)'(?:s|m|d|ll|re|ve)\b")
_AUDIO = "audio/slurp_real"
_ONE_BEST = "experiments/predictions/multi_slurp_hermit_predictions.jsonl"


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    if not path.is_file():
        raise InputError(f"there is no {path}. Give the folder that holds dataset/slurp/.")
    for number, line in read_lines(path):
        try:
            yield json.loads(line)
        except ValueError:
            raise InputError(f"{path}:{number}: expected one JSON object on each line.") from None


def _turn(row: dict[str, Any]) -> Turn:
    """Read a row of either corpus. SLURP's own `intent` field is not what is scored."""
    is_massive = "annot_utt" in row
    key = f"{int(row['id' if is_massive else 'slurp_id']):05}"
    intent = row["intent"] if is_massive else f"{row['scenario']}_{row['action']}"
    marked = row["annot_utt" if is_massive else "sentence_annotation"]
    text, spans, _ = unmark(" ".join(_CLITIC.sub(r" \g<0>", marked.lower()).split()))
    items = [Item(intent), *(label.with_value(text[start:end]) for start, end, label in spans)]
    return Turn(key, key, text, items, tags=tag_text(text, spans))


def _spoken(root: Path, rows: Iterable[dict[str, Any]], one_best: dict[str, str]) -> list[Turn]:
    """Return a turn for each recording that has a 1-best, or if none has, that is there."""
    turns, has_audio = [], (root / _AUDIO).is_dir()
    for row in rows:
        turn = _turn(row)
        for name in (each["file"] for each in row.get("recordings", ())):
            path = (root / _AUDIO / name).absolute()
            own = replace(turn, key=f"{turn.key}-{path.stem}")
            if has_audio:
                own.wav = str(path)
            if name in one_best:
                turns.append(replace(own, hyps={"given": [Hypothesis(one_best[name])]}))
            elif not one_best and path.is_file():
                turns.append(own)
    return turns


def _set(root: Path, name: str) -> list[Turn]:
    """Return a set's recordings, or where there is nothing of them, its sentences."""
    rows, one_best = list(_rows(root / f"dataset/slurp/{name}.jsonl")), {}
    if name == "test" and (root / _ONE_BEST).exists():
        one_best = {row["file"]: row["text"] for row in _rows(root / _ONE_BEST)}
    return _spoken(root, rows, one_best) or list(map(_turn, rows))


def _few_shot(sets: dict[str, list[Turn]], path: Path) -> dict[str, list[Turn]]:
    """Train on the listed rows alone. Sentences of any other scenario then mean nothing."""
    keys = {f"{int(line):05}" for _, line in read_lines(path)}
    train = [turn for turn in sets["train"] if turn.speaker in keys]

    def scenario(turn: Turn) -> str:
        return turn.meaning.items[0].act.partition("_")[0]

    known = set(map(scenario, train))
    scored = {"dev": sets["valid"], "test": sets["test"]}
    return {"train": train} | {
        name: [
            turn
            if scenario(turn) in known
            else replace(turn, items=[], tags=tag_text(turn.text or "", []))
            for turn in turns
        ]
        for name, turns in scored.items()
    }


def read(root: Path, shots: str = "") -> Corpus:
    """Read the corpus. `shots` names a file in it that lists the ids of the rows to train on."""
    try:
        if (root / "dataset/slurp/train.jsonl").exists():
            train = _set(root, "train")
        else:
            rows = _rows(root / "massive/en-US.jsonl")
            train = [_turn(row) for row in rows if row["partition"] == "train"]
        sets = {"train": train, "valid": _set(root, "devel"), "test": _set(root, "test")}
    except KeyError as error:
        raise InputError(f"{root}: a row lacks the field {error}.") from None
    return Corpus("en", _few_shot(sets, root / shots) if shots else sets)
