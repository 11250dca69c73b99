"""List the characters or sentencepiece units of some transcripts, and of the ontology's values."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.settings import TrainingSettings
from slu.asr.shards import transcripts
from slu.asr.units import Units
from slu.cli import arguments, audio_arguments
from slu.domain.ontology import Ontology
from slu.domain.text import normalise


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    arguments.add_config(parser, "an entry of asr.trainings")
    parser.add_argument("--start", type=Path, help="the model that the training starts from")
    parser.add_argument("--values", action="store_true", help="cover the ontology's characters")
    audio_arguments.add_texts(parser)


def run(args: Namespace) -> None:
    settings = arguments.settings(
        args.config, TrainingSettings, start=args.start and str(args.start)
    )
    if settings.units == "start":
        from slu.asr.checkpoints import Checkpoint  # Only this needs ESPnet.

        Checkpoint.load(args.start).units.save(args.output)
        return
    ontology = Ontology.load(args.lang)
    language = ontology.language
    texts = [text for data in args.train for text in transcripts(data, language).values()]
    if args.values:
        forms = (normalise(form, language) for forms, _ in ontology.lexicons() for form in forms)
        texts += sorted(set("".join(forms)) - set("".join(texts)))
    Units.learn(texts, settings.pieces if settings.units == "bpe" else None).save(args.output)
