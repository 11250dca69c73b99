"""Mark the ontology's values in training sentences, for the class trigram model."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.bias import write_sentences
from slu.asr.shards import transcripts
from slu.cli import audio_arguments
from slu.corpora.datadir import DataDir
from slu.domain.ontology import Ontology


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    audio_arguments.add_texts(parser)


def run(args: Namespace) -> None:
    ontology = Ontology.load(args.lang)
    labelled = (
        (text, data.semantic.get(key, []))
        for data in map(DataDir, args.train)
        for key, text in transcripts(data.path, ontology.language, args.hold_out).items()
    )
    write_sentences(args.output, labelled, ontology)
