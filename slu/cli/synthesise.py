"""Speak the text of DATA_DIR, or new sentences of a domain file, into OUT_DIR/wav.scp."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.asr.audio import write_recordings
from slu.asr.settings import VoiceSettings
from slu.asr.synthesis import synthesise
from slu.cli import arguments, audio_arguments
from slu.corpora.datadir import write_turns
from slu.corpora.generator import Generator
from slu.domain.ontology import Ontology
from slu.kaldi.tables import read_table


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_config(parser, "an entry of asr.synthesis")
    parser.add_argument("source", metavar="DATA_DIR|DOMAIN_YAML", type=Path)
    audio_arguments.add_output(parser)
    audio_arguments.add_lang(parser)


def run(args: Namespace) -> None:
    settings, data = arguments.settings(args.config, VoiceSettings), args.source
    home = args.home or args.output
    if data.is_file():
        generator = Generator.load(data)
        # A recogniser is packed as it is trained, so it must hear every listed value.
        generator.restore_values()
        generator.random.seed(f"{home.name} {settings.seed}")
        write_turns(args.output, (generator.turn("train", n) for n in range(settings.count)))
        language, data = generator.ontology.language, args.output
    else:
        language = Ontology.load(args.lang).language
    spoken = (
        (key, synthesise(text, language, settings, f"{key} {text}"))
        for key, text in read_table(data / "text").items()
    )
    write_recordings(args.output, spoken, home)
