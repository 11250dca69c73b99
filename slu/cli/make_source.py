"""Join a recogniser with its language models, and choose their weights on held-out speech."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.settings import FeatureSettings, SourceSettings
from slu.asr.source import Parts, Source, Tuned
from slu.cli import arguments, audio_arguments
from slu.domain.ontology import Ontology
from slu.errors import InputError
from slu.kaldi.tables import read_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="an ESPnet, Whisper or CTC model")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    arguments.add_config(parser, "an entry of asr.sources")
    arguments.add_config(parser, "asr.features, for an ESPnet model from elsewhere", "--features")
    parser.add_argument("--valid", type=Path, metavar="DATA_DIR")
    audio_arguments.add_recogniser(parser)


def run(args: Namespace) -> None:
    settings = arguments.settings(args.config, SourceSettings, model=args.model)
    if settings.is_tuned and not args.valid:
        raise InputError("a weight has several values. Give --valid to choose on.")
    source = Source(
        Parts(Path(settings.model), args.lm, args.bias),
        Tuned(settings, settings.first_choice()),
        Ontology.load(args.lang),
        args.device,
        arguments.settings(args.features, FeatureSettings),
    )
    if settings.is_tuned:
        texts = read_table(args.valid / "text")
        count = min(settings.tuning_utterances, len(texts))
        keys = [key for n, key in enumerate(texts) if n * count % len(texts) < count]
        encodings = source.encode_set(args.valid, keys, args.feats)
        source.tune((encoded, texts[key]) for key, encoded in encodings)
    source.pack(args.output)
