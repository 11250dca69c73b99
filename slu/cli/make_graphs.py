"""Build one input's word graphs for a set."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from slu.cli import arguments
from slu.corpora.datadir import DataDir
from slu.domain.ontology import Ontology
from slu.domain.pronunciation import Pronouncer
from slu.errors import InputError
from slu.files import inputs_protected, write_json
from slu.graph.corpus import UtteranceEvidence, combine_all, gather, read_sources
from slu.graph.settings import FILE, TRANSCRIPT, InputSettings
from slu.graph.sources import Source, top_text
from slu.graph.store import write_graphs
from slu.graph.tuning import tune_weights
from slu.kaldi.tables import read_table, write_table

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("lang", metavar="LANG_DIR", type=Path)
    parser.add_argument("data", metavar="DATA_DIR", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    arguments.add_config(parser, "an entry of inputs; by default all of DATA_DIR/hyps/")
    parser.add_argument("--hyps", type=Path, default="exp/hyps", help="holds SOURCE/SET/")
    parser.add_argument("--valid", type=Path, metavar="DATA_DIR", help="for tune_weights")


def _read_sources(data: Path, hyps: Path, settings: InputSettings) -> dict[str, Source]:
    """Read the data directory's own hypotheses, or else those of the recipe's recognisers."""
    given = {TRANSCRIPT: data / "text", **DataDir(data).sources}
    paths = {name: given.get(name, hyps / name / data.absolute().name) for name in settings.sources}
    for name, path in paths.items():
        if not path.exists():
            raise InputError(f"there is no source '{name}' in {data / 'hyps'}, and no {path}.")
    return read_sources(paths, data, settings)


@inputs_protected()
def run(args: Namespace) -> None:
    settings = arguments.settings(args.config, InputSettings)
    settings = replace(settings, sources=settings.sources or list(DataDir(args.data).sources))
    if not settings.sources:
        raise InputError(f"{args.data} has no hyps/<source>/. Name sources in a --config file.")
    ontology = Ontology.load(args.lang)
    pronouncer = Pronouncer(ontology.language, ontology.pronunciations)
    if settings.tune_weights and len(settings.sources) > 1:
        if not args.valid:
            raise InputError("tune_weights needs --valid, a data directory to choose on.")
        sources = _read_sources(args.valid, args.hyps, settings)
        settings = tune_weights(DataDir(args.valid).text, sources, settings, pronouncer)
        log.info("weights chosen on %s: %s", args.valid, settings.weights)
    sources, texts = _read_sources(args.data, args.hyps, settings), {}

    def hypotheses() -> Iterator[UtteranceEvidence]:
        for key, evidence in gather(read_table(args.data / "utt2spk"), sources):
            texts[key] = next(filter(None, map(top_text, evidence.values())), "")
            yield key, evidence

    write_json(args.output / FILE, msgspec.to_builtins(settings))
    write_graphs(args.output, combine_all(hypotheses(), settings, pronouncer))
    write_table(args.output / "text", texts)
