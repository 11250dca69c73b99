"""Build one input's word graphs for a set."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from slu.domain.ontology import Ontology
from slu.domain.pronunciation import Pronouncer
from slu.errors import InputError
from slu.graph.corpus import combine_all, top_texts
from slu.graph.settings import InputSettings
from slu.graph.sources import read_source
from slu.graph.store import write_graphs
from slu.kaldi.tables import read_table, write_table
from slu.schema import convert

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("settings", metavar="SETTINGS_JSON", help="an input's settings, or {}")
    parser.add_argument("lang", metavar="LANG_DIR", type=Path)
    parser.add_argument("data", metavar="DATA_DIR", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("sources", metavar="NAME=PATH", nargs="+")


def run(args: Namespace) -> None:
    try:
        settings = convert(msgspec.json.decode(args.settings), InputSettings, "SETTINGS_JSON")
    except msgspec.DecodeError as error:
        raise InputError(f"SETTINGS_JSON: {error}.") from None
    ontology = Ontology.load(args.lang)
    pronouncer = Pronouncer(ontology.language, ontology.pronunciations)
    keys = read_table(args.data / "utt2spk")
    sources = {}
    for name, equals, path in (source.partition("=") for source in args.sources):
        if not equals:
            raise InputError(f"write the source '{name}' as NAME=PATH.")
        sources[name] = read_source(Path(path), settings)
        missing = len(keys.keys() - sources[name].keys())
        if sources[name] and missing == len(keys):
            raise InputError(
                f"{path} has no utterance of {args.data}: its keys are like "
                f"'{next(iter(sources[name]))}'. Use the keys of utt2spk."
            )
        if missing:
            log.warning("%s lacks %d of %d utterances", path, missing, len(keys))
    write_table(args.output / "text", top_texts(keys, sources))
    write_graphs(args.output, combine_all(keys, sources, settings, pronouncer))
