"""Join a recogniser with its language models, and choose their weights on held-out speech."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from pathlib import Path

from slu.asr.audio import Recordings
from slu.asr.packing import pack_recogniser
from slu.asr.recogniser import is_espnet
from slu.asr.settings import FeatureSettings, SourceSettings
from slu.asr.source import Parts, Source, Tuned
from slu.cli import arguments, audio_arguments
from slu.domain.ontology import Ontology
from slu.errors import InputError
from slu.kaldi.tables import read_table

_TO_JUDGE_QUANTISING = 32


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="an ESPnet, Whisper or CTC model")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    arguments.add_config(parser, "an entry of asr.sources")
    arguments.add_config(parser, "asr.features, for an ESPnet model from elsewhere", "--features")
    parser.add_argument("--valid", type=Path, metavar="DATA_DIR")
    audio_arguments.add_recogniser(parser)


def _spread(keys: Collection[str], most: int) -> list[str]:
    count = min(most, len(keys))
    return [key for n, key in enumerate(keys) if n * count % len(keys) < count]


def run(args: Namespace) -> None:
    settings = arguments.settings(args.config, SourceSettings, model=args.model)
    if settings.is_tuned and not args.valid:
        raise InputError("a weight has several values. Give --valid to choose on.")
    ontology, packed = Ontology.load(args.lang), args.output / "model"
    features = arguments.settings(args.features, FeatureSettings)
    texts = read_table(args.valid / "text") if args.valid else {}
    examples = []
    if args.valid and not is_espnet(Path(settings.model)):
        spoken = Recordings(args.valid).each(_spread(texts, _TO_JUDGE_QUANTISING))
        examples = [(audio, texts[key]) for key, audio in spoken]
    judged = examples if settings.quantise else None
    pack_recogniser(Path(settings.model), packed, ontology.language, features, judged)
    untuned = Tuned(settings, settings.first_choice())
    source = Source(Parts(packed, args.lm, args.bias), untuned, ontology, args.device, features)
    if settings.is_tuned:
        keys = _spread(texts, settings.tuning_utterances)
        encodings = source.encode_set(args.valid, keys, args.feats)
        source.tune((pieces, texts[key]) for key, pieces in encodings)
    source.pack(args.output)
