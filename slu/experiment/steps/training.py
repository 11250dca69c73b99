"""Stage 10: embeddings, then networks, then the systems that are built on them."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from slu.experiment.config import System
from slu.experiment.description import Description, TunedInput
from slu.experiment.run import DATA, ENCODER, GRAPHS, LANG, NotApplicableError, Run
from slu.experiment.systems import KINDS
from slu.experiment.task import DEVICE, OUTPUT, Task
from slu.tagging.settings import BILM, NetworkSettings

_NETWORK_FILES = ("vocabulary.json", "weights.safetensors")


def require_systems(run: Run) -> list[System]:
    if not run.systems:
        raise NotApplicableError("the recipe has no SLU system")
    return run.systems


def _network(system: System) -> NetworkSettings | None:
    if not isinstance(system.settings, NetworkSettings):
        return None
    return NetworkSettings(
        **{name: getattr(system.settings, name) for name in NetworkSettings.__struct_fields__}
    )


def _network_dir(run: Run, network: NetworkSettings, seed: int) -> Path:
    """Named after the catalogue's first system with these settings, whichever are being run."""
    owner = next(
        name for name in run.config.catalogue if _network(run.config.system(name)) == network
    )
    return Path("exp/networks") / owner / f"seed{seed}"


def _networks(run: Run) -> list[NetworkSettings]:
    found: list[NetworkSettings] = []
    for system in require_systems(run):
        if (network := _network(system)) and network not in found:
            found.append(network)
    return found


def _bilm_dir(size: int) -> Path:
    return Path(f"exp/embeddings/{BILM}{size}")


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
    sources = [word for path in texts for word in ("--text", path)] or [
        "--table",
        DATA / "train/text",
        "--lexicons",
    ]
    for size in sorted({each.embedding_size for each in _networks(run) if each.embeddings == BILM}):
        command = [
            "slu",
            "train-embeddings",
            settings,
            "--size",
            size,
            "--device",
            DEVICE,
            *sources,
            LANG,
            OUTPUT,
        ]
        inputs = [LANG, *(texts or [DATA / "train/text"])]
        found.append(Task.of(_bilm_dir(size), command, inputs, training=True, budget=["epochs"]))
    return found


def networks(run: Run) -> list[Task]:
    found = []
    for network in _networks(run):
        sets = [*network.train_sets, "valid"]
        required, optional = _labels(sets)
        required += evidence(run, network, run.known_inputs(network.train_on, "train_on"), sets)
        options = workspace_options(network)
        if network.embeddings != "none":
            is_own = network.embeddings == BILM
            vectors = (
                _bilm_dir(network.embedding_size) / "vectors.txt"
                if is_own
                else run.resolve(network.embeddings)
            )
            options += ["--embeddings", vectors]
            required.append(vectors)
        for seed in run.config.seeds:
            command = [
                "slu",
                "train-tagger",
                network,
                "--seed",
                seed,
                "--device",
                DEVICE,
                *options,
                OUTPUT,
            ]
            output = _network_dir(run, network, seed)
            found.append(
                Task.of(
                    output,
                    command,
                    required,
                    optional,
                    training=True,
                    budget=["epochs", "patience"],
                )
            )
    return found


def part_dirs(run: Run, system: System, seed: int) -> list[Path]:
    """The networks that a system is built on."""
    network = _network(system)
    return [_network_dir(run, network, seed)] if network else []


def systems(run: Run) -> list[Task]:
    found = []
    for system in require_systems(run):
        settings = system.settings
        names = [name for name in run.inputs_of(system) if run.has_input(name, "valid")]
        required, optional = _labels(["train", "valid"])
        required += evidence(run, settings, names, ["valid"])
        required += evidence(
            run, settings, run.known_inputs(settings.train_on, system.name), ["train"]
        )
        inputs = {name: TunedInput(run.inputs[name]) for name in names}
        for seed in run.config.seeds:
            description = Description(
                system.name, system.kind, seed, msgspec.to_builtins(settings), inputs
            )
            parts = part_dirs(run, system, seed)
            options = [
                *workspace_options(settings),
                *(word for part in parts for word in ("--part", part)),
            ]
            files = [part / name for part in parts for name in _NETWORK_FILES]
            command = ["slu", "train-system", description, *options, OUTPUT]
            output, version = run.system_dir(system, seed), KINDS[system.kind].version
            found.append(Task.of(output, command, [*required, *files], optional, version=version))
    return found
