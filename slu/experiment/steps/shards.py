"""A large set is worked on in shards, whose number does not depend on `--nj`."""

import math
from functools import cache
from pathlib import Path

from slu.experiment.run import DATA


@cache
def _lines(table: Path) -> int:
    return table.read_bytes().count(b"\n") if table.exists() else 0


def count_shards(set_name: str, size: int) -> int:
    return max(1, math.ceil(_lines((DATA / set_name / "utt2spk").absolute()) / size))


def shard_paths(output: Path, count: int) -> list[Path]:
    """A single shard is the output itself."""
    split = output.with_name(f"split_{output.name}")
    return [split / str(k) for k in range(1, count + 1)] if count > 1 else [output]
