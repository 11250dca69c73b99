"""Rescore a data directory's n-best lists. --lm replaces the rescorer's own."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.lists import read_given, read_lists, write_lists
from slu.asr.rescoring import Rescorer
from slu.asr.shards import keys_of
from slu.cli import audio_arguments
from slu.domain.ontology import Ontology
from slu.files import inputs_protected
from slu.losses import report_loss


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("rescorer", metavar="RESCORER_DIR", type=Path)
    parser.add_argument("data", metavar="DATA_DIR", type=Path)
    parser.add_argument("lists", metavar="NBEST_DIR", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("--given", type=Path, metavar="NBEST_DIR", help="its 1-best joins the list")
    audio_arguments.add_models(parser)
    audio_arguments.add_shard(parser)


@inputs_protected()
def run(args: Namespace) -> None:
    rescorer = Rescorer.load(args.rescorer, Ontology.load(args.lang).language, args.device, args.lm)
    lists, given = read_lists(args.lists), read_given(args.given)
    keys = keys_of(args.data, args.shard)
    lost = sum(key not in lists for key in keys)
    report_loss(lost, len(keys), f"have no list in {args.lists}", "Recognise the same set first.")
    write_lists(
        args.output, {key: rescorer.rescore(lists.get(key, []), given.get(key)) for key in keys}
    )
