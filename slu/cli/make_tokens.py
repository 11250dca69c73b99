"""List the characters or sentencepiece units of some transcripts, and of the ontology's values."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.shards import transcripts
from slu.asr.units import Units, normalise
from slu.cli import audio_arguments
from slu.domain.ontology import Ontology


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument(
        "--pieces", type=int, help="the most sentencepiece units, in place of characters"
    )
    parser.add_argument("--values", action="store_true", help="cover the ontology's characters")
    audio_arguments.add_texts(parser)


def run(args: Namespace) -> None:
    ontology = Ontology.load(args.lang)
    language = ontology.language
    texts = [text for data in args.train for text in transcripts(data, language).values()]
    if args.values:
        forms = (normalise(form, language) for forms, _ in ontology.lexicons() for form in forms)
        texts += sorted(set("".join(forms)) - set("".join(texts)))
    Units.learn(texts, args.pieces).save(args.output)
