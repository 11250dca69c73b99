"""The audio side of stage 1, and stage 2: synthesis, filterbanks and tokens."""

import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from slu.asr.settings import AsrSettings, FeatureSettings, TrainingSettings
from slu.errors import InputError
from slu.experiment.run import DATA, LANG, NotApplicableError, Run
from slu.experiment.steps.downloads import pretrained_path
from slu.experiment.steps.shards import count_shards, shard_paths
from slu.experiment.task import OUTPUT, Task
from slu.kaldi.tables import named_files

FBANK = Path("dump/fbank")
TOKENS = Path("dump/tokens")
DIGESTS = Path("dump/recordings")


def config_path(run: Run, name: str) -> Path:
    """A file of the recipe's own, or else the shared one of that name, which path.sh locates."""
    shared = Path(os.environ.get("SLU_ROOT", ""), name)
    return shared if shared.exists() and not run.resolve(name).exists() else run.resolve(name)


def recordings(set_name: str) -> tuple[list[Path], list[Path]]:
    """The required and the optional files that say what a set sounds like, wherever it lies."""
    data = DATA / set_name
    if (data / "utt2spk").exists() and not (data / "wav.scp").exists():
        raise InputError(f"{data} has no wav.scp. Add one, or name the set in asr.synthesis.")
    return [DIGESTS / set_name], [data / "segments", data / "utt2spk"]


def synthesis(run: Run) -> list[Task]:
    found = []
    for name, settings in run.config.asr.synthesis.items():
        if settings.sentences:
            is_corpus = settings.sentences == "corpus"
            source = Path(run.corpus) if is_corpus else config_path(run, settings.sentences)
            source = source / "domain.yaml" if source.is_dir() else source
            output, inputs, links = DATA / name, [source, *[LANG] * is_corpus], []
        elif (source := DATA / name).is_dir():
            output, inputs, links = source / "speech", [source / "text", LANG], ["wav.scp"]
        else:
            continue
        # espeak-ng carries state from one utterance to the next, so each set gets a new process.
        command = ["env", "slu", "synthesise", settings, source, OUTPUT, "--home", output]
        found.append(Task.of(output, command, inputs, links=links))
    if not found:
        raise NotApplicableError("the recipe synthesises no speech")
    return found


def digests(run: Run) -> list[Task]:
    """These follow the recordings' sizes and times, and later stages only their contents."""
    asr = run.config.asr
    tables = sorted(DATA.glob("*/wav.scp")) if asr.sources or asr.trainings else []
    if not tables:
        raise NotApplicableError("the recipe reads no recordings")
    return [
        Task.of(
            DIGESTS / table.parent.name,
            ["slu", "digest-recordings", table, OUTPUT],
            [table],
            list(named_files(table).values()),
            version=2,
        )
        for table in tables
    ]


def model_path(run: Run, model: str) -> Path:
    """A training's directory, the user's own model, or stage 1's copy of one from the hub."""
    is_trained = model in run.config.asr.trainings
    return Path(f"exp/asr_{model}") if is_trained else pretrained_path(run, model)


def unperturbed(asr: AsrSettings) -> FeatureSettings:
    return msgspec.structs.replace(asr.features, speeds=(1.0,))


def training_features(asr: AsrSettings, set_name: str) -> Path:
    return FBANK / (set_name if asr.features == unperturbed(asr) else f"{set_name}_sp")


def _tokens(name: str, sets: tuple[str, ...], training: TrainingSettings | None) -> Task:
    folders = [DATA / each for each in sets]
    command: list[object] = ["slu", "make-tokens", OUTPUT, "--train", *folders]
    if training and training.units == "bpe":
        command += ["--pieces", training.pieces]
    if not training or training.start or "train" in sets:
        command.append("--values")
    return Task.of(TOKENS / name, command, [LANG, *(folder / "text" for folder in folders)])


def _dumps(run: Run) -> Iterator[tuple[Path, str, FeatureSettings, list[Path]]]:
    """Each directory of filterbanks, with its set, its settings and its shards."""
    asr = run.config.asr
    trainings = asr.trainings.values()
    if not trainings and not asr.lm:
        raise NotApplicableError("the recipe trains no recogniser")
    # The training set of SLU may be text alone.
    spoken = run.sets if (DATA / "train/wav.scp").exists() else run.sets[1:]
    plain = [*spoken, *(each.valid for each in trainings)] if trainings else []
    dumps = {FBANK / name: (name, unperturbed(asr)) for name in plain}
    for name in (name for each in trainings for name in each.data):
        dumps[training_features(asr, name)] = name, asr.features
    for output, (name, settings) in dumps.items():
        count = count_shards(name, asr.feature_shard_size)
        yield output, name, settings, shard_paths(output, count)


def feature_merges(run: Run) -> list[Task]:
    return [
        Task.of(output, ["slu", "merge-fbank", *shards, OUTPUT, "--home", output], shards)
        for output, *_, shards in _dumps(run)
        if len(shards) > 1
    ]


def features(run: Run) -> list[Task]:
    asr, found = run.config.asr, []
    for _, name, settings, shards in _dumps(run):
        for k, shard in enumerate(shards, 1):
            command = ["slu", "make-fbank", settings, DATA / name, OUTPUT, "--home", shard]
            found.append(Task.of(shard, [*command, "--shard", k, len(shards)], *recordings(name)))
    found += [
        _tokens(f"asr_{name}", each.data, each)
        for name, each in asr.trainings.items()
        if each.units != "start"
    ]
    if asr.lm and not asr.lm.units:
        found.append(_tokens("lm", asr.lm_data, None))
    return found
