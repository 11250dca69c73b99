"""Build a system, and tune it for each input on the validation set."""

import logging
import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from slu.cli import system_arguments
from slu.corpora.labels import resolve_items
from slu.corpora.utterances import System, Training
from slu.domain import cache
from slu.domain.items import Item
from slu.domain.templates import Grammar, load_grammars, save_grammars
from slu.files import read_json
from slu.graph.settings import FILE, SIMULATED, TRANSCRIPT, InputSettings
from slu.graph.utterance import Utterance
from slu.packed.confidence import fit_confidence
from slu.packed.description import Description, TunedInput
from slu.packed.groups import Grouping
from slu.packed.systems import KINDS
from slu.packed.understanding import Understanding
from slu.schema import convert

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    system_arguments.add_training(parser)
    parser.add_argument("--name", help="what to call the system; by default its kind")
    parser.add_argument("--part", type=Path, action="append", default=[], help="a trained network")
    parser.add_argument("--tuned-as", type=Path, help="a system whose tuning to take over")


def _input_settings(graphs: Path | None) -> InputSettings:
    """Stage 9 may have tuned the sources' weights, and `parse` must combine them as it did."""
    if not graphs:
        return InputSettings(sources=[TRANSCRIPT])
    return convert(read_json(graphs / FILE), InputSettings, graphs / FILE)


def _labelled(training: Training, input_name: str) -> tuple[list[Utterance], list[list[Item]]]:
    """Return the parts of `valid`, and what each means."""
    parts = [each for parted in training.parted(input_name, "valid") for each in parted.parts]
    ontology = training.domain.ontology
    return [u for u, _ in parts], [resolve_items(t.items, ontology, t.now) for _, t in parts]


def _tune(system: System, training: Training, input_name: str, has_hypotheses: bool) -> TunedInput:
    parts, references = _labelled(training, input_name)
    parameters, confidence = system.tune(parts, references), {}
    # Generated sentences are too easy to show how often a whole meaning is right. Speech is
    # harder than its transcripts, so with no hypotheses at hand errors are simulated.
    if not training.data("valid").is_generated:
        if not has_hypotheses and training.simulates:
            parts, references = _labelled(training, SIMULATED)
        parses = Understanding(system, training.domain, Grouping(), parameters).read(parts)
        confidence = fit_confidence(parses, references)
    log.info("%s: %s", input_name, parameters | confidence)
    return TunedInput(
        _input_settings(training.workspace.graph_dir(input_name, "valid")), parameters, confidence
    )


def run(args: Namespace) -> None:
    _, name, settings, inputs = system_arguments.system(args.config)
    kind, training = KINDS[name].load(), system_arguments.training(args).packable()
    training.parts = args.part
    training.domain.ontology.save(args.output / "lang")
    kind.train(settings, training, args.output)
    if args.tuned_as:
        tuned = Description.read(args.tuned_as).inputs
    else:
        system = kind(settings, training.domain, args.output, args.device)
        has_hypotheses = inputs != [TRANSCRIPT]
        tuned = {each: _tune(system, training, each, has_hypotheses) for each in inputs or ()}
    grammars = load_grammars(args.train.parent)
    save_grammars(args.output, [Grammar(each.sentences, each.phrases) for each in grammars])
    if (index := args.lang / cache.FOLDER).is_dir():
        unfinished = shutil.ignore_patterns("*.[0-9]*")
        shutil.copytree(index, args.output / "lang" / cache.FOLDER, ignore=unfinished)
    written = msgspec.to_builtins(settings)
    meanings = [each for own in training.sets for each in training.data(own).meanings.values()]
    grouping = Grouping.learn(meanings)
    Description(args.name or name, name, args.seed, written, tuned, grouping).write(args.output)
