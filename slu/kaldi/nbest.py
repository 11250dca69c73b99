"""N-best lists in Kaldi's layout (`utt-1`, `utt-2`) and in ESPnet's (`1best_recog/`)."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from slu.errors import InputError
from slu.kaldi.tables import read_parsed, read_table, write_table

MAX_HYPOTHESES = 1000


class Hypothesis(NamedTuple):
    """A recognised sentence, with its log score if it has one. Higher is better."""

    text: str
    score: float | None = None


def split_key(key: str) -> tuple[str, int]:
    """The utterance and the rank."""
    utterance, _, rank = key.rpartition("-")
    if not (utterance and rank.isdecimal() and len(rank) < 10):
        raise InputError(f"the key '{key}' has no rank. Write n-best keys as {key}-1, {key}-2.")
    return utterance, int(rank)


def parse_score(text: str) -> float:
    """A number, also as ESPnet spells it: `tensor(-3.2, device='cuda:0')`."""
    try:
        score = float(text.removeprefix("tensor(").split(",")[0].removesuffix(")"))
    except ValueError:
        score = math.nan
    if not score < math.inf or ("," in text and not text.startswith("tensor(")):
        raise InputError(f"'{text}' is not a score. Write one number, such as -3.2.")
    return score


def _read_scored(directory: Path) -> Iterator[tuple[str, Hypothesis]]:
    texts = read_table(directory / "text")
    if not (directory / "score").exists():
        yield from ((key, Hypothesis(text)) for key, text in texts.items())
        return
    scores = read_parsed(directory / "score", parse_score)
    if odd := sorted(texts.keys() ^ scores.keys()):
        raise InputError(f"{directory}: '{odd[0]}' is in one of text and score, and not the other.")
    yield from ((key, Hypothesis(text, scores[key])) for key, text in texts.items())


def read_nbest(directory: Path) -> dict[str, list[Hypothesis]]:
    """Each utterance's hypotheses by rank."""
    ranked: dict[str, dict[int, Hypothesis]] = defaultdict(dict)
    if espnet := sorted(directory.glob("**/[0-9]*best_recog")):
        for folder in espnet:
            for key, hypothesis in _read_scored(folder):
                ranked[key][int(folder.name.removesuffix("best_recog"))] = hypothesis
    else:
        for key, hypothesis in _read_scored(directory):
            try:
                utterance, rank = split_key(key)
            except InputError as error:
                raise InputError(f"{directory / 'text'}: {error}") from None
            ranked[utterance][rank] = hypothesis
    return {key: [ranked[key][rank] for rank in sorted(ranked[key])] for key in sorted(ranked)}


def write_nbest(directory: Path, lists: Mapping[str, Sequence[Hypothesis]]) -> None:
    rows = {
        f"{key}-{rank}": hypothesis
        for key, hypotheses in lists.items()
        for rank, hypothesis in enumerate(hypotheses, 1)
    }
    write_table(directory / "text", {key: row.text for key, row in rows.items()})
    if rows and all(row.score is not None for row in rows.values()):
        write_table(directory / "score", {key: str(row.score) for key, row in rows.items()})
