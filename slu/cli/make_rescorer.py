"""Choose the weights that rescore n-best lists, on held-out ones."""

import logging
import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.lists import read_given, read_lists
from slu.asr.rescoring import ARPA, WEIGHTS, Rescorer
from slu.cli import audio_arguments
from slu.domain.ontology import Ontology
from slu.files import write_json
from slu.kaldi.tables import read_table

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("lists", metavar="NBEST_DIR", type=Path)
    parser.add_argument("text", metavar="REF", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("--given", type=Path, metavar="NBEST_DIR", help="its 1-best joins the list")
    parser.add_argument("--arpa", type=Path)
    audio_arguments.add_models(parser)


def run(args: Namespace) -> None:
    rescorer = Rescorer(Ontology.load(args.lang).language, args.lm, args.arpa, args.device)
    lists, given = read_lists(args.lists), read_given(args.given)
    rescorer.tune(
        [
            (rescorer.candidates(lists.get(key, []), given.get(key)), text)
            for key, text in read_table(args.text).items()
        ]
    )
    log.info("chose %s", rescorer.weights)
    write_json(args.output / WEIGHTS, rescorer.weights)
    if args.arpa:
        shutil.copyfile(args.arpa, args.output / ARPA)
    if args.lm:
        from slu.asr.checkpoints import Checkpoint  # Only this needs ESPnet.

        Checkpoint.load(args.lm).pack(args.output / "lm")
