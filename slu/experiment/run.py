"""One run of a recipe: its configuration, its corpora, and the sets and inputs that they give."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from slu.asr.settings import HUB_CONFIG, VoiceSettings, default_recogniser, default_voices
from slu.errors import InputError, suggest
from slu.experiment.config import System, load_config
from slu.experiment.corpus import DATA, choose
from slu.experiment.options import Options
from slu.graph.settings import SIMULATED, TRANSCRIPT, InputSettings
from slu.installation import ROOT
from slu.schema import read_yaml
from slu.tagging.settings import AUTO, PretrainedEncoder, default_encoder

MODELS, VOICES = Path("dump/models"), Path("dump/voices")


def _names(paths: Sequence[Path]) -> list[str]:
    """Return the names of sets or sources, which run.sh keeps in lists of words."""
    for path in paths:
        if re.search(r"[\s*?\[\]]", path.name):
            raise InputError(f"rename {path} to have no space, *, ? or bracket in its last part.")
    return sorted({path.name for path in paths if not path.name.startswith(".")})


class Run:
    """Steps run in the work directory, and name its files by relative paths."""

    def __init__(self, options: Options) -> None:
        self.options, self.recipe, self.work = options, options.recipe, options.work
        config = options.config()
        plain = config
        if options.values("config"):
            plain = load_config(ROOT / "conf", [self.recipe / "conf/recipe.yaml"], {})
        typed = options.corpus_options(config.corpus.options)
        self.corpus = choose(
            config.corpus, plain.corpus.paths, options.corpora, typed, self.work, self.recipe
        )
        merged = config.corpus.options | self.corpus.options
        self.config = replace(config, corpus=replace(config.corpus, options=merged))
        self.data = Path(self.corpus.data)

    def resolve(self, path: str) -> Path:
        """Locate a configured path. It starts at the recipe, unless in data/, dump/ or exp/."""
        if path.startswith("data/") and not (self.work / path).exists():
            return self.data / Path(path).relative_to(DATA)
        is_own = path.startswith(("data/", "dump/", "exp/"))
        return Path(path) if is_own else self.recipe / Path(path).expanduser()

    def resolve_shared(self, path: str) -> Path:
        """Locate a file of the recipe's own, or else the shared one of that name."""
        own = self.resolve(path)
        return ROOT / path if (ROOT / path).exists() and not (self.work / own).exists() else own

    def resolve_model(self, model: str) -> Path:
        """Locate the user's own folder, or the copy of what Hugging Face calls `owner/name`."""
        own = self.resolve(model)
        is_hub_name = model.count("/") == 1 and model[0].isalnum() and own.is_absolute()
        return MODELS / model if is_hub_name and not own.exists() else own

    @property
    def language(self) -> str:
        """The data's language. Until stage 1 has prepared the data, it is taken for English."""
        path = self.work / self.data / "lang/ontology.yaml"
        return str(read_yaml(path).get("language")) if path.exists() else "en"

    def encoder_name(self, encoder: PretrainedEncoder) -> str:
        return default_encoder(self.language) if encoder.model == AUTO else encoder.model

    def recogniser_name(self, model: str) -> str:
        return default_recogniser(self.language) if model == AUTO else model

    def is_espnet(self, model: str | None) -> bool:
        """Tell whether a training's name or start, or a source's model, is ESPnet's."""
        if training := self.config.asr.trainings.get(model or ""):
            return self.is_espnet(training.start)
        path = model and self.resolve_model(self.recogniser_name(model))
        return not path or not (
            path.is_relative_to(MODELS) or (self.work / path / HUB_CONFIG).exists()
        )

    def voices(self, settings: VoiceSettings) -> dict[str, Path]:
        """Locate each Piper voice: a file of the user's, or the copy of a named one."""
        each = (
            default_voices(self.language) if name == AUTO else [name] for name in settings.piper
        )
        return {
            name: self.resolve(name) if name.endswith(".onnx") else VOICES / name / f"{name}.onnx"
            for name in chain.from_iterable(each)
        }

    def has(self, set_name: str, table: str) -> bool:
        return (self.work / self.data / set_name / table).exists()

    @cached_property
    def sets(self) -> list[str]:
        """List `train`, `valid`, and every other set that is not just for training."""
        asr = self.config.asr
        for_asr = {name for each in asr.trainings.values() for name in (*each.data, each.valid)}
        made = {name for name, each in asr.synthesis.items() if each.sentences}
        found = _names([path.parent for path in (self.work / self.data).glob("*/utt2spk")])
        others = [
            name
            for name in found
            if name.startswith(("dev", "test"))
            or not (
                name in {*for_asr, *made, *asr.lm_data} or name.startswith(("train", "pretrain"))
            )
        ]
        return list(dict.fromkeys(["train", "valid", *others]))

    @cached_property
    def given_sources(self) -> dict[str, list[str]]:
        """List for each set the sources whose hypotheses came with the corpus."""
        folder = self.work / self.data
        return {name: _names(list((folder / name).glob("hyps/*"))) for name in self.sets}

    @cached_property
    def inputs(self) -> dict[str, InputSettings]:
        """Return the transcript, and the configured inputs or else one for each source."""
        given = [source for name in self.sets[1:] for source in self.given_sources[name]]
        sources = [*given, *self.config.asr.names()]
        named = self.config.inputs or {name: InputSettings(sources=[name]) for name in sources}
        for name, settings in named.items():
            if not settings.sources:
                raise InputError(
                    f"the input '{name}' has no sources. Write {name}: {{sources: [a]}}."
                )
        weighed = {name: self._weighed(each) for name, each in named.items()}
        return {TRANSCRIPT: InputSettings(sources=[TRANSCRIPT]), **weighed}

    def _weighed(self, settings: InputSettings) -> InputSettings:
        """Have `valid` weigh the recipe's own recognisers, of which one may be far the best."""
        are_own = len(settings.sources) > 1 and {*settings.sources} <= {*self.config.asr.names()}
        is_open = settings.tune_weights is None and not settings.weights
        return replace(settings, tune_weights=True) if are_own and is_open else settings

    def has_input(self, input_name: str, set_name: str) -> bool:
        """Tell whether a set has the input's sources. One that no set has is yet to be made."""
        anywhere = {source for sources in self.given_sources.values() for source in sources}
        lacking = anywhere - {*self.given_sources.get(set_name, ()), *self.config.asr.names()}
        if input_name == TRANSCRIPT:
            is_written = self.has(set_name, "text") and not self.has(set_name, "untranscribed")
            return is_written or not self.has(set_name, "utt2spk")
        return lacking.isdisjoint(self.inputs[input_name].sources)

    def known_inputs(self, names: Sequence[str], where: str) -> list[str]:
        """Return `names`, less the simulated input, which needs no files of its own."""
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

    @cached_property
    def _main_input(self) -> str:
        names = self.known_inputs(self.config.pack_inputs, "pack_inputs") or list(self.inputs)
        usable = (n for n in names if self.has_input(n, "train") and self.has_input(n, "valid"))
        return next((name for name in usable if name != TRANSCRIPT), SIMULATED)

    def system(self, name: str) -> System:
        """Return a catalogue entry, in which `recognised` has become the recipe's main input."""
        system = self.config.system(name)
        train_on = (self._main_input if n == "recognised" else n for n in system.settings.train_on)
        return system._replace(settings=replace(system.settings, train_on=tuple(train_on)))

    def inputs_of(self, system: System) -> list[str]:
        return self.known_inputs(system.inputs or list(self.inputs), system.name)

    @cached_property
    def graph_sets(self) -> dict[str, list[str]]:
        """List each input's sets: those to score, and those that a system learns from it on."""
        learnt = [
            (name, set_name)
            for system in self.systems
            for name in self.known_inputs(system.settings.train_on, system.name)
            for set_name in getattr(system.settings, "train_sets", ["train"])
        ]
        return {
            name: list(
                dict.fromkeys(
                    [each for used, each in learnt if used == name]
                    + [each for each in self.sets[1:] if self.has_input(name, each)]
                )
            )
            for name in self.inputs
            if name != TRANSCRIPT
        }
