"""Count the class trigram model, in which a list of the ontology's values is one word."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr import bias_training
from slu.asr.shards import transcripts
from slu.cli import audio_arguments
from slu.corpora.datadir import DataDir
from slu.domain.ontology import Ontology
from slu.domain.privacy import drafted_slots


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    audio_arguments.add_texts(parser)


def run(args: Namespace) -> None:
    ontology = Ontology.load(args.lang)
    sets = list(map(DataDir, args.train))
    drafted = {slot for data in sets for slot in drafted_slots(ontology, data.semantic.values())}
    labelled = (
        (text, data.semantic.get(key, []))
        for data in sets
        for key, text in transcripts(data.path, ontology.language, args.hold_out).items()
    )
    bias_training.train(args.output, labelled, ontology, drafted)
