"""Write n-best lists for a data directory. --model, --lm and --bias replace the source's own."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.lists import write_lists
from slu.asr.shards import keys_of
from slu.asr.source import Parts, Source, Tuned
from slu.cli import audio_arguments
from slu.domain.ontology import Ontology
from slu.files import inputs_protected

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE_DIR", type=Path, help="exp/sources/NAME")
    parser.add_argument("data", metavar="DATA_DIR", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("--model", type=Path)
    audio_arguments.add_recogniser(parser)
    audio_arguments.add_shard(parser)


@inputs_protected()
def run(args: Namespace) -> None:
    own = Parts.inside(args.source)
    parts = Parts(args.model or own.model, args.lm or own.lm, args.bias or own.bias)
    source = Source(parts, Tuned.read(args.source), Ontology.load(args.lang), args.device)
    keys, lists = keys_of(args.data, args.shard), {}
    for key, encoded in source.encode_set(args.data, keys, args.feats):
        lists[key] = source.search(encoded)
        if len(lists) % 100 == 0:
            log.info("recognised %d of %d", len(lists), len(keys))
    write_lists(args.output, lists)
