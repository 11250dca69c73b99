"""Build a system, and tune it for each input on the validation set."""

import logging
import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.cli import arguments
from slu.domain import cache
from slu.files import read_json
from slu.graph import settings as graph_settings
from slu.graph.settings import TRANSCRIPT
from slu.packed.description import Description
from slu.packed.systems import KINDS
from slu.schema import convert

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("description", metavar="DESCRIPTION_JSON", help="as in model.json")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("--part", type=Path, action="append", default=[], help="a trained network")
    arguments.add_workspace(parser)


def run(args: Namespace) -> None:
    description = arguments.settings(args.description, Description)
    settings, kind = description.typed_settings(), KINDS[description.kind].load()
    training = arguments.training(args, description.seed).packable()
    training.parts = args.part
    training.domain.ontology.save(args.output / "lang")
    kind.train(settings, training, args.output)
    system = kind(settings, training.domain, args.output, args.device)
    references = training.data("valid").semantic
    for name, tuned in description.inputs.items():
        if name != TRANSCRIPT:
            # Stage 9 may have tuned the sources' weights, and `parse` must combine as it did.
            used = args.graphs / name / "valid" / graph_settings.FILE
            tuned.settings = convert(read_json(used), graph_settings.InputSettings, used)
        utterances = list(training.utterances(name, "valid"))
        tuned.parameters = system.tune(utterances, [references[each.key] for each in utterances])
        log.info("%s: %s", name, tuned.parameters)
    if (index := args.data / "lang" / cache.FOLDER).is_dir():
        unfinished = shutil.ignore_patterns("*.[0-9]*")
        shutil.copytree(index, args.output / "lang" / cache.FOLDER, ignore=unfinished)
    description.write(args.output)
