"""Train an LSTM language model with ESPnet. Run again with the same OUT_DIR, it resumes."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.settings import LmSettings
from slu.asr.shards import transcripts
from slu.asr.training import Run, train_lm
from slu.asr.units import Units
from slu.cli import arguments, audio_arguments
from slu.domain.ontology import Ontology


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_config(parser, "asr.lm")
    parser.add_argument("tokens", metavar="TOKENS_DIR", type=Path)
    audio_arguments.add_output(parser)
    audio_arguments.add_texts(parser)
    parser.add_argument("--valid", type=Path, required=True, metavar="DATA_DIR")
    parser.add_argument("--device", default="cpu")


def run(args: Namespace) -> None:
    settings = arguments.settings(args.config, LmSettings)
    language = Ontology.load(args.lang).language
    train = [
        text for data in args.train for text in transcripts(data, language, args.hold_out).values()
    ]
    valid = list(transcripts(args.valid, language).values())
    home, ngpu = args.home or args.output, int(args.device != "cpu")
    budget = Run(args.output, home, settings.epochs, settings.seed, ngpu)
    train_lm(arguments.shared_file(settings.config), train, valid, Units.load(args.tokens), budget)
