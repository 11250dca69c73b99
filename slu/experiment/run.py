"""One run of a recipe: its configuration, and the places in its work directory."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import msgspec

from slu.errors import InputError, suggest
from slu.experiment.config import Config, System
from slu.graph.settings import SIMULATED, TRANSCRIPT, InputSettings

RECORD = Path("exp/config.json")
DATA = Path("data")
LANG = DATA / "lang"
GRAPHS = Path("exp/graphs")
ENCODER = Path("dump/encoder")


class NotApplicableError(Exception):
    """A step has nothing to do in this recipe. The message says why."""


class Run(msgspec.Struct, dict=True):
    """Steps run in the work directory, and name its files by relative paths.

    `corpus` is empty if none was given. `command` is the call that RESULTS.md shows.
    """

    config: Config
    recipe: str
    corpus: str
    command: str

    @classmethod
    def enter(cls, work: Path) -> "Run":
        os.chdir(work)
        return msgspec.json.decode(RECORD.read_bytes(), type=cls)

    def resolve(self, path: str) -> Path:
        """A configured path. It starts at the recipe, unless it is in data/, dump/ or exp/."""
        is_own = path.startswith(("data/", "dump/", "exp/"))
        return Path(path) if is_own else Path(self.recipe) / Path(path).expanduser()

    def homes(self) -> dict[str, str]:
        """The directories that may move between runs. path.sh names the installation."""
        named = {"RECIPE": self.recipe, "SLU_ROOT": os.environ.get("SLU_ROOT", "")}
        return {name: home for name, home in named.items() if home}

    @cached_property
    def sets(self) -> list[str]:
        """The sets that stage 1 made: `train`, `valid`, and then those that are only scored."""
        for needed in ("train", "valid"):
            if not (DATA / needed).is_dir():
                raise InputError(f"{(DATA / needed).absolute()} is missing. Stage 1 makes it.")
        others = sorted(path.parent.name for path in DATA.glob("*/utt2spk"))
        return ["train", "valid", *(name for name in others if name.startswith(("dev", "test")))]

    @cached_property
    def inputs(self) -> dict[str, InputSettings]:
        """The transcript, and the configured inputs or else one for each source in the data."""
        sources = sorted(path.name for path in DATA.glob("valid/hyps/*"))
        sources += self.config.asr.names()
        named = self.config.inputs or {name: InputSettings(sources=[name]) for name in sources}
        return {TRANSCRIPT: InputSettings(sources=[TRANSCRIPT]), **named}

    def known_inputs(self, names: Sequence[str], where: str) -> list[str]:
        """`names`, less the simulated input, which needs no files of its own."""
        names = [name for name in names if name != SIMULATED]
        for name in names:
            if name not in self.inputs:
                raise InputError(
                    f"{where}: there is no input '{name}'. {suggest(name, self.inputs)}"
                )
        return names

    @cached_property
    def systems(self) -> list[System]:
        return [self.system(name) for name in self.config.selected()]

    def system(self, name: str) -> System:
        """A catalogue entry. To train on `recognised` is to train on the recipe's main input."""
        system = self.config.system(name)
        if "recognised" not in system.settings.train_on:
            return system
        main = next(
            (n for n in self.config.pack_inputs or self.inputs if n != TRANSCRIPT), SIMULATED
        )
        train_on = tuple(
            main if each == "recognised" else each for each in system.settings.train_on
        )
        return system._replace(settings=msgspec.structs.replace(system.settings, train_on=train_on))

    def inputs_of(self, system: System) -> list[str]:
        return self.known_inputs(system.inputs or list(self.inputs), system.name)

    def input_files(self, input_name: str, set_name: str) -> Path:
        return (
            DATA / set_name / "text" if input_name == TRANSCRIPT else GRAPHS / input_name / set_name
        )

    def has_input(self, input_name: str, set_name: str) -> bool:
        """An evaluation set may have no transcripts."""
        return input_name != TRANSCRIPT or (DATA / set_name / "text").exists()

    def system_dir(self, system: System, seed: int) -> Path:
        return Path("exp/slu") / system.name / f"seed{seed}"

    def decodes(self) -> list[tuple[System, int, str, str, Path]]:
        """Each system, seed, input and set that is decoded, and where. Training sets never are."""
        return [
            (
                system,
                seed,
                name,
                set_name,
                self.system_dir(system, seed) / f"decode_{name}" / set_name,
            )
            for system in self.systems
            for seed in self.config.seeds
            for name in self.inputs_of(system)
            for set_name in self.sets[1:]
            if self.has_input(name, set_name)
            and set_name not in getattr(system.settings, "train_sets", ())
        ]
