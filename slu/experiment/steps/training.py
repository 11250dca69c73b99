"""Stage 10: embeddings, then networks, then the systems that are built on them."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from slu.experiment.config import System
from slu.experiment.run import DATA, ENCODER, GRAPHS, LANG, NotApplicableError, Run
from slu.experiment.steps.downloads import pretrained_path
from slu.experiment.task import DEVICE, OUTPUT, Task
from slu.packed.description import Description, TunedInput
from slu.packed.systems import KINDS
from slu.tagging.settings import BILM, NetworkSettings

NETWORKS = Path("exp/networks")


def require_systems(run: Run) -> list[System]:
    if not run.systems:
        raise NotApplicableError("the recipe has no SLU system")
    return run.systems


class Member(NamedTuple):
    """One of a system's networks: of an ensemble, or with one fold left out."""

    name: str
    seed: int
    options: tuple[object, ...] = ()


def _network(system: System) -> NetworkSettings | None:
    return system.settings.network() if isinstance(system.settings, NetworkSettings) else None


def _members(system: System, seed: int) -> list[Member]:
    if folds := getattr(system.settings, "folds", 0):
        return [
            Member(f"seed{seed}_fold{k}of{folds}", 1000 * k + seed, ("--fold", k, folds))
            for k in range(1, folds + 1)
        ]
    others = range(2, getattr(system.settings, "ensemble", 1) + 1)
    return [
        Member(f"seed{seed}", seed),
        *(Member(f"seed{seed}_member{k}", 1000 * k + seed) for k in others),
    ]


def _networks(run: Run, system: System, seed: int) -> dict[Path, Member]:
    """Named after the catalogue's first system with these settings, whichever are being run."""
    if not (network := _network(system)):
        return {}
    owner = next(name for name in run.config.catalogue if _network(run.system(name)) == network)
    return {NETWORKS / owner / member.name: member for member in _members(system, seed)}


def part_dirs(run: Run, system: System, seed: int) -> list[Path]:
    """The networks that a system is built on."""
    return list(_networks(run, system, seed))


def _bilm_dir(size: int) -> Path:
    return Path(f"exp/embeddings/{BILM}{size}")


def _located(run: Run, network: NetworkSettings) -> tuple[NetworkSettings, list[Path]]:
    """The settings with their paths resolved, and the files that those name."""
    adapt, encoder, vectors = network.adapt, network.encoder, network.embeddings
    if vectors != "none":
        own = _bilm_dir(network.embedding_size) / "vectors.txt"
        vectors = str(own if vectors == BILM else run.resolve(vectors))
    sources = [run.resolve(path) for path in adapt.sources]
    adapt = replace(
        adapt, sources=tuple(map(str, sources)), model=adapt.model and str(run.resolve(adapt.model))
    )
    encoder = encoder and replace(encoder, model=str(pretrained_path(run, encoder.model)))
    files = [source / name for source in sources for name in ("train", "valid", "lang")]
    named = [vectors * (vectors != "none"), adapt.model, encoder.model if encoder else ""]
    files += [Path(name) for name in named if name]
    return replace(network, embeddings=vectors, adapt=adapt, encoder=encoder), files


def workspace_options(settings: object) -> list[object]:
    heard = getattr(settings, "acoustic", "none") != "none"
    return ["--data", DATA, "--graphs", GRAPHS, *(["--encoder", ENCODER] if heard else [])]


def evidence(run: Run, settings: object, inputs: Iterable[str], sets: Iterable[str]) -> list[Path]:
    """The files that a system's utterances come from."""
    heard = getattr(settings, "acoustic", "none") != "none"
    names = list(inputs)
    return [
        path
        for set_name in sets
        for path in [
            *(run.input_files(name, set_name) for name in names),
            *[ENCODER / set_name] * heard,
        ]
    ]


def _labels(sets: Iterable[str]) -> tuple[list[Path], list[Path]]:
    """The required and the optional tables of labelled sets."""
    folders = [DATA / name for name in sets]
    optional = [
        folder / name for folder in folders for name in ("text", "tags", "context", "utt2spk")
    ]
    return [LANG, *(folder / "semantic" for folder in folders)], optional


def embeddings(run: Run) -> list[Task]:
    settings, found = run.config.embeddings, []
    texts = [run.resolve(path) for path in settings.text]
    named = [word for path in texts for word in ("--text", path)]
    sources = named or ["--table", DATA / "train/text", "--lexicons"]
    users = filter(None, map(_network, require_systems(run)))
    for size in sorted({each.embedding_size for each in users if each.embeddings == BILM}):
        options = ["--size", size, "--device", DEVICE, *sources]
        command = ["slu", "train-embeddings", settings, *options, LANG, OUTPUT]
        inputs = [LANG, *(texts or [DATA / "train/text"])]
        found.append(Task.of(_bilm_dir(size), command, inputs, training=True, budget=["epochs"]))
    return found


def networks(run: Run) -> list[Task]:
    found = {}
    for system in require_systems(run):
        if not (network := _network(system)):
            continue
        network, files = _located(run, network)
        sets = [*network.train_sets, "valid"]
        required, optional = _labels(sets)
        required += files + evidence(
            run, network, run.known_inputs(network.train_on, system.name), sets
        )
        resumable = {"training": True, "budget": ["epochs", "patience"], "version": 2}
        for seed in run.config.seeds:
            for output, member in _networks(run, system, seed).items():
                options = ["--seed", member.seed, *member.options, *workspace_options(network)]
                command = ["slu", "train-tagger", network, *options, "--device", DEVICE, OUTPUT]
                found[output] = Task.of(output, command, required, optional, **resumable)
    return list(found.values())


def systems(run: Run) -> list[Task]:
    found = []
    for system in require_systems(run):
        settings, version = system.settings, KINDS[system.kind].version
        names = [name for name in run.inputs_of(system) if run.has_input(name, "valid")]
        sets = getattr(settings, "train_sets", ["train"])
        required, optional = _labels([*sets, "valid"])
        required += evidence(run, settings, names, ["valid"])
        required += evidence(run, settings, run.known_inputs(settings.train_on, system.name), sets)
        inputs = {name: TunedInput(run.inputs[name]) for name in names}
        for seed in run.config.seeds:
            written = msgspec.to_builtins(settings)
            description = Description(system.name, system.kind, seed, written, inputs)
            parts = part_dirs(run, system, seed)
            options = [word for part in parts for word in ("--part", part)]
            command = [
                "slu",
                "train-system",
                description,
                *workspace_options(settings),
                *options,
                OUTPUT,
            ]
            files = [
                part / name for part in parts for name in ("vocabulary.json", "weights.safetensors")
            ]
            output = run.system_dir(system, seed)
            found.append(Task.of(output, command, required + files, optional, version=version))
    return found
