"""Write one vector an utterance: the encoder's last state, then the maximum and mean over time."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.settings import SourceSettings
from slu.asr.shards import keys_of
from slu.asr.source import Parts, Source, Tuned
from slu.cli import audio_arguments
from slu.domain.ontology import Ontology
from slu.kaldi.archives import write_archive


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="an ESPnet, Whisper or CTC model")
    parser.add_argument("data", metavar="DATA_DIR", type=Path)
    audio_arguments.add_output(parser)
    audio_arguments.add_lang(parser)
    parser.add_argument("--feats", type=Path, help="the set's filterbanks, to save computing them")
    parser.add_argument("--device", default="cpu")


def run(args: Namespace) -> None:
    untuned = Tuned(SourceSettings(args.model), {})
    source = Source(Parts(Path(args.model)), untuned, Ontology.load(args.lang), args.device)
    encodings = source.encode_set(args.data, keys_of(args.data), args.feats)
    write_archive(
        args.output / "feats.ark", ((key, source.pool(each)) for key, each in encodings), args.home
    )
