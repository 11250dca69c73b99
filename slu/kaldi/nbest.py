"""N-best lists in Kaldi's layout (`utt-1`, `utt-2`) and in ESPnet's (`1best_recog/`)."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from slu.errors import InputError
from slu.kaldi.spool import Spool, View
from slu.kaldi.tables import read_rows, repeated, write_table

MAX_HYPOTHESES = 1000
_ESPNET = "best_recog"


class Hypothesis(NamedTuple):
    """A recognised sentence, with its log score if it has one. Higher is better."""

    text: str
    score: float | None = None


def split_key(key: str) -> tuple[str, int]:
    """Split an n-best key into its utterance and its rank."""
    utterance, _, rank = key.rpartition("-")
    if not (utterance and rank.isdecimal() and len(rank) < 10):
        raise InputError(f"the key '{key}' has no rank. Write n-best keys as {key}-1, {key}-2.")
    return utterance, int(rank)


def parse_score(text: str) -> float:
    """Parse a score, also as ESPnet spells it: `tensor(-3.2, device='cuda:0')`."""
    try:
        score = float(text.removeprefix("tensor(").split(",")[0].removesuffix(")"))
    except ValueError:
        score = math.nan
    if not score < math.inf or ("," in text and not text.startswith("tensor(")):
        raise InputError(f"'{text}' is not a score. Write one number, such as -3.2.")
    return score


# A line's rank, its number, and its text or score.
type _Row = tuple[int, int, str]


def _rows(directory: Path, espnet: list[Path], name: str) -> Iterator[tuple[str, _Row]]:
    for folder in espnet or [directory]:
        if name == "score" and not (folder / name).exists():
            continue
        for number, key, value in read_rows(folder / name):
            try:
                utterance, rank = split_key(
                    f"{key}-{folder.name.removesuffix(_ESPNET)}" if espnet else key
                )
            except InputError as error:
                raise InputError(f"{folder / name}:{number}: {error}") from None
            yield utterance, (rank, number, value)


class NbestLists(View[list[Hypothesis]]):
    """Each utterance's hypotheses by rank. A list is checked when it is read."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        espnet = sorted(directory.glob(f"**/[0-9]*{_ESPNET}"))
        self._texts = Spool(_rows(directory, espnet, "text"))
        self._scores = Spool(_rows(directory, espnet, "score"))
        self.index = self._texts
        self._is_scored = (directory / "score").exists() or bool(self._scores)
        if odd := next((key for key in self._scores if key not in self._texts), None):
            raise self._unpaired(odd)

    def _unpaired(self, key: str) -> InputError:
        return InputError(f"{self._directory}: '{key}' is in one of text and score, not the other.")

    def _ranked(self, rows: list[_Row], key: str, name: str) -> list[_Row]:
        rows.sort()
        for before, row in pairwise(rows):
            if before[0] == row[0]:
                raise repeated(f"{self._directory / name}:{row[1]}", f"{key}-{row[0]}")
        return rows

    def __getitem__(self, key: str) -> list[Hypothesis]:
        texts = self._ranked(self._texts[key], key, "text")
        if not self._is_scored:
            return [Hypothesis(text) for _, _, text in texts]
        scores = self._ranked(self._scores.get(key, []), key, "score")
        if odd := {row[0] for row in texts} ^ {row[0] for row in scores}:
            raise self._unpaired(f"{key}-{min(odd)}")
        found = []
        for (rank, _, text), (_, number, score) in zip(texts, scores, strict=True):
            try:
                found.append(Hypothesis(text, parse_score(score)))
            except InputError as error:
                where = f"{self._directory / 'score'}:{number}: {key}-{rank}"
                raise InputError(f"{where}: {error}") from None
        return found


def read_nbest(directory: Path) -> dict[str, list[Hypothesis]]:
    return dict(NbestLists(directory))


def write_nbest(directory: Path, lists: Mapping[str, Sequence[Hypothesis]]) -> None:
    rows = {
        f"{key}-{rank}": hypothesis
        for key, hypotheses in lists.items()
        for rank, hypothesis in enumerate(hypotheses, 1)
    }
    write_table(directory / "text", {key: row.text for key, row in rows.items()})
    if rows and all(row.score is not None for row in rows.values()):
        write_table(directory / "score", {key: str(row.score) for key, row in rows.items()})
