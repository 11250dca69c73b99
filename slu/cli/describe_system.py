"""Print, as shell variables, what a system is built from. local/train_slu.sh reads them."""

from argparse import ArgumentParser, Namespace

from slu.cli import system_arguments
from slu.experiment.shell import Variables, assignments
from slu.graph.settings import SIMULATED
from slu.packed.systems import KINDS
from slu.tagging.settings import BILM, NetworkSettings


def add_arguments(parser: ArgumentParser) -> None:
    system_arguments.add_system(parser)


def _network_variables(settings: NetworkSettings) -> Variables:
    adapt, encoder = settings.adapt, settings.encoder
    sources = [f"{each}/{name}" for each in adapt.sources for name in ("train", "valid", "lang")]
    vectors = settings.embeddings * (settings.embeddings not in ("none", BILM))
    return {
        "folds": getattr(settings, "folds", 0),
        "members": getattr(settings, "ensemble", 1),
        "bilm_size": settings.embedding_size * (settings.embeddings == BILM),
        "is_acoustic": str(settings.acoustic != "none").lower(),
        "network_files": (*sources, adapt.model, encoder.model if encoder else "", vectors),
        "network_keys": ["base", *NetworkSettings.__struct_fields__],
    }


def run(args: Namespace) -> None:
    _, kind, settings, inputs = system_arguments.system(args.config)
    found: Variables = {
        "version": KINDS[kind].version,
        "train_on": [name for name in settings.train_on if name != SIMULATED],
        "train_sets": list(getattr(settings, "train_sets", ["train"])),
        "tuned_inputs": inputs or [],
    }
    is_network = isinstance(settings, NetworkSettings)
    print(assignments(found | (_network_variables(settings) if is_network else {})))
