"""Train or fine-tune a recogniser with ESPnet. Run again with the same OUT_DIR, it resumes."""

import os
import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from slu.asr.checkpoints import Checkpoint
from slu.asr.espnet import FEATURES, features_of, sample_rate
from slu.asr.features import dump_features
from slu.asr.settings import FeatureSettings, TrainingSettings
from slu.asr.shards import transcripts
from slu.asr.training import Run, Speech, train_recogniser
from slu.asr.units import Units
from slu.cli import arguments, audio_arguments
from slu.domain.ontology import Ontology
from slu.errors import InputError
from slu.files import write_json


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_config(parser, "an entry of asr.trainings")
    arguments.add_config(parser, "asr.features", "--features")
    audio_arguments.add_output(parser)
    audio_arguments.add_texts(parser)
    parser.add_argument("--valid", type=Path, required=True, metavar="DATA_DIR")
    parser.add_argument(
        "--feats", type=Path, nargs="+", required=True, help="for each of --train, then --valid"
    )
    parser.add_argument("--tokens", type=Path, help="by default those of --start")
    parser.add_argument("--start", type=Path, help="an ESPnet model to fine-tune")
    parser.add_argument(
        "--device", default="cpu", help="cuda takes $SLU_NGPU devices on each of $SLU_NODES nodes"
    )


def run(args: Namespace) -> None:
    settings = arguments.settings(args.config, TrainingSettings)
    features = arguments.settings(args.features, FeatureSettings)
    plain = msgspec.structs.replace(features, speeds=(1.0,))
    sets, dumps = [*args.train, args.valid], args.feats
    if len(sets) != len(dumps) or not (args.tokens or args.start):
        raise InputError("give --feats for each set, and one of --tokens and --start.")
    start = Checkpoint.load(args.start) if args.start else None
    units = start.units if start and not args.tokens else Units.load(args.tokens)
    if rate := start and sample_rate(start, features):
        # The model has a front end of its own, so it trains on samples.
        dumps = [args.output / "samples" / str(number) for number in range(len(sets))]
        for data, dump in zip(sets, dumps, strict=True):
            wanted = plain if dump == dumps[-1] else features
            dump_features(data, dump, msgspec.structs.replace(wanted, rate=rate), raw=True)
    elif start and features_of(args.start, plain) != plain:
        raise InputError(f"{args.start} was trained on other features. Copy its {FEATURES}.")
    language = Ontology.load(args.lang).language
    *train, valid = (
        Speech(dump, transcripts(data, language, args.hold_out))
        for data, dump in zip(sets, dumps, strict=True)
    )
    ngpu = 0 if args.device == "cpu" else int(os.environ.get("SLU_NGPU", 1))
    home, nodes = args.home or args.output, int(os.environ.get("SLU_NODES", 1))
    budget = Run(args.output, home, settings.epochs, settings.seed, ngpu, nodes)
    train_recogniser(
        arguments.shared_file(settings.config),
        train,
        valid,
        units,
        None if rate else features.bins,
        budget,
        start,
    )
    write_json(args.output / FEATURES, msgspec.to_builtins(plain))
    shutil.rmtree(args.output / "samples", ignore_errors=True)
