"""N-best lists that keep each scorer's share: `score.ctc`, `score.lm` and so on beside `score`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from slu.asr.search import Scored
from slu.graph.sources import read_source, top_text
from slu.kaldi.nbest import Hypothesis, parse_score, read_nbest, write_nbest
from slu.kaldi.tables import read_parsed, write_table


def write_lists(directory: Path, lists: Mapping[str, Sequence[Scored]]) -> None:
    plain = {
        key: [Hypothesis(each.text, round(each.score, 4)) for each in found]
        for key, found in lists.items()
    }
    write_nbest(directory, plain)
    parts = {
        f"{key}-{rank}": each.parts
        for key, found in lists.items()
        for rank, each in enumerate(found, 1)
    }
    for name in {name for each in parts.values() for name in each}:
        column = {key: str(round(each.get(name, 0.0), 4)) for key, each in parts.items()}
        write_table(directory / f"score.{name}", column)


def read_given(directory: Path | None) -> dict[str, str]:
    """Return the 1-best of another recogniser's hypotheses."""
    source = read_source(directory) if directory else {}
    return {key: top_text(evidence) for key, evidence in source.items()}


def read_lists(directory: Path) -> dict[str, list[Scored]]:
    columns = {
        path.suffix[1:]: read_parsed(path, parse_score)
        for path in sorted(directory.glob("score.*"))
    }
    return {
        key: [
            Scored(
                each.text,
                each.score or 0.0,
                {name: column.get(f"{key}-{rank}", 0.0) for name, column in columns.items()},
            )
            for rank, each in enumerate(found, 1)
        ]
        for key, found in read_nbest(directory).items()
    }
