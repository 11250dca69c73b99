"""Build one input's word graphs for a set."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

import msgspec

from slu.cli import arguments
from slu.domain.ontology import Ontology
from slu.domain.pronunciation import Pronouncer
from slu.errors import InputError
from slu.files import write_json
from slu.graph.corpus import UtteranceEvidence, combine_all, gather, read_sources
from slu.graph.settings import FILE, InputSettings
from slu.graph.sources import Source, top_text
from slu.graph.store import write_graphs
from slu.graph.tuning import tune_weights
from slu.kaldi.tables import read_table, write_table

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("settings", metavar="SETTINGS_JSON", help="an input's settings, or {}")
    parser.add_argument("lang", metavar="LANG_DIR", type=Path)
    parser.add_argument("data", metavar="DATA_DIR", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("sources", metavar="NAME=PATH", nargs="+")
    parser.add_argument(
        "--tune-on",
        nargs="+",
        metavar=("DATA_DIR", "NAME=PATH"),
        help="choose the sources' weights on this set, from its own hypotheses",
    )


def _read_sources(named: list[str], data: Path, settings: InputSettings) -> dict[str, Source]:
    paths = {}
    for name, equals, path in (source.partition("=") for source in named):
        if not equals:
            raise InputError(f"write the source '{name}' as NAME=PATH.")
        paths[name] = Path(path)
    return read_sources(paths, data, settings)


def run(args: Namespace) -> None:
    settings = arguments.settings(args.settings, InputSettings)
    ontology = Ontology.load(args.lang)
    pronouncer = Pronouncer(ontology.language, ontology.pronunciations)
    if args.tune_on:
        held_out = Path(args.tune_on[0])
        if not (sources := _read_sources(args.tune_on[1:], held_out, settings)):
            raise InputError("--tune-on takes a data directory, and then its sources.")
        settings = tune_weights(read_table(held_out / "text"), sources, settings, pronouncer)
        log.info("weights chosen on %s: %s", held_out, settings.weights)
    sources, texts = _read_sources(args.sources, args.data, settings), {}

    def heard() -> Iterator[UtteranceEvidence]:
        for key, evidence in gather(read_table(args.data / "utt2spk"), sources):
            texts[key] = next(filter(None, map(top_text, evidence.values())), "")
            yield key, evidence

    write_json(args.output / FILE, msgspec.to_builtins(settings))
    write_graphs(args.output, combine_all(heard(), settings, pronouncer))
    write_table(args.output / "text", texts)
