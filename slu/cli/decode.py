"""Understand one input of one set, into OUT_DIR/semantic and OUT_DIR/details.jsonl."""

import json
import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from slu.cli import arguments
from slu.corpora.datadir import DataDir
from slu.domain.items import Item, write_semantic
from slu.files import write_lines
from slu.model import BATCH, Model

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL_DIR", type=Path)
    parser.add_argument("input", metavar="INPUT")
    parser.add_argument("set", metavar="SET")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("--shard", type=int, nargs=2, default=(1, 1), metavar=("K", "N"))
    arguments.add_workspace(parser)


@lru_cache(maxsize=1)
def _load(directory: Path, device: str, written: int) -> Model:
    """One job decodes many inputs and sets with the same model."""
    return Model(directory, device)


def run(args: Namespace) -> None:
    model = _load(args.model.resolve(), args.device, args.model.stat().st_ino)
    (shard, shards), keys = args.shard, list(DataDir(args.data / args.set).speakers)
    keys = keys[(shard - 1) * len(keys) // shards : shard * len(keys) // shards]
    workspace = arguments.workspace(args)
    utterances = workspace.utterances(args.input, args.set, model.domain.language, keys)
    semantic: dict[str, list[Item]] = {}

    def details() -> Iterator[str]:
        for key, reading in model.decode(utterances, args.input):
            semantic[key] = reading.items
            yield json.dumps({"key": key, **reading.to_json(details=True)}, ensure_ascii=False)
            if len(semantic) % BATCH == 0:
                log.info("decoded %d of %d", len(semantic), len(keys))

    write_lines(args.output / "details.jsonl", details())
    write_semantic(args.output / "semantic", semantic)
