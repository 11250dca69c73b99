"""Understand one input of one set, into OUT_DIR/semantic and OUT_DIR/details.jsonl."""

import json
import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from slu.corpora.datadir import DataDir
from slu.corpora.utterances import read_utterances
from slu.domain.meaning import Meaning, write_meanings
from slu.errors import InputError
from slu.files import inputs_protected, write_lines
from slu.graph.settings import TRANSCRIPT
from slu.model import BATCH, Model

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL_DIR", type=Path)
    parser.add_argument("data", metavar="DATA_DIR", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("--graphs", type=Path, help="the set's word graphs; by default its text")
    parser.add_argument(
        "--input", help="the input whose tuning to use; by default the model's first"
    )
    parser.add_argument("--encoder", type=Path, help="the set's acoustic features")
    parser.add_argument("--shard", type=int, nargs=2, default=(1, 1), metavar=("K", "N"))
    parser.add_argument("--device", default="cpu")


@lru_cache(maxsize=1)
def _load(directory: Path, device: str, written: int) -> Model:
    """Load a model once, since one job decodes many inputs and sets with it."""
    return Model(directory, device)


@inputs_protected()
def run(args: Namespace) -> None:
    model = _load(args.model.resolve(), args.device, args.model.stat().st_ino)
    (shard, shards), keys = args.shard, list(DataDir(args.data).speakers)
    keys = keys[(shard - 1) * len(keys) // shards : shard * len(keys) // shards]
    tuned, name = model.description.inputs, args.input or model.input
    if name not in tuned:
        name = next((each for each in tuned if each != TRANSCRIPT), model.input)
        log.info("valid lacks the input %s, so the tuning for %s is used", args.input, name)
    is_acoustic = model.description.settings.get("acoustic", "none") != "none"
    if is_acoustic and not args.encoder:
        raise InputError(f"{args.model} reads acoustic features. Give them with --encoder.")
    encoder = args.encoder if is_acoustic else None
    utterances = read_utterances(args.data, args.graphs, encoder, model.domain.language, keys)
    # The templates would answer every sentence that they generated, which would measure nothing.
    is_real = not DataDir(args.data).is_generated
    semantic: dict[str, Meaning] = {}

    def details() -> Iterator[str]:
        for key, parse in model.decode(utterances, name, templates=is_real):
            semantic[key] = parse.meaning
            yield json.dumps({"key": key, **parse.to_json(details=True)}, ensure_ascii=False)
            if len(semantic) % BATCH == 0:
                log.info("decoded %d of %d", len(semantic), len(keys))

    write_lines(args.output / "details.jsonl", details())
    write_meanings(args.output / "semantic", semantic)
