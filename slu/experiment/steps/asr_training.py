"""Stages 3 to 5: pretraining, fine-tuning and language models."""

from pathlib import Path

from slu.asr.settings import TrainingSettings
from slu.experiment.run import DATA, LANG, NotApplicableError, Run
from slu.experiment.steps.folds import folded, versions
from slu.experiment.steps.speech import FBANK, TOKENS, config_path, model_path, training_features
from slu.experiment.task import DEVICE, OUTPUT, Task

LM = Path("exp/lm/lstm")
BIAS = Path("exp/lm/trigram")


def _recogniser(run: Run, name: str, settings: TrainingSettings) -> list[Task]:
    asr, config = run.config.asr, config_path(run, settings.config)
    *train, valid = sets = [DATA / each for each in (*settings.data, settings.valid)]
    dumps = [*(training_features(asr, each) for each in settings.data), FBANK / settings.valid]
    inputs = [config, *dumps, *(data / "text" for data in sets)]
    options = ["--train", *train, "--valid", valid, "--feats", *dumps, "--device", DEVICE]
    if settings.units != "start":
        inputs.append(TOKENS / f"asr_{name}")
        options += ["--tokens", inputs[-1]]
    if settings.start:
        inputs.append(model_path(run, settings.start))
        options += ["--start", inputs[-1]]
    users = (source for source, each in asr.sources.items() if each.model == name)
    is_folded = any("model" in folded(run, source) for source in users)
    command = ["slu", "train-asr", settings, asr.features, config, OUTPUT, *options]
    return [
        Task.of(
            output, [*command, "--home", output, *fold], inputs, training=True, budget=["epochs"]
        )
        for output, fold in versions(run, model_path(run, name), is_folded)
    ]


def _recognisers(run: Run, has_start: bool, otherwise: str) -> list[Task]:
    trainings = run.config.asr.trainings.items()
    chosen = [(name, each) for name, each in trainings if bool(each.start) == has_start]
    if not chosen:
        raise NotApplicableError(otherwise)
    return [task for name, each in chosen for task in _recogniser(run, name, each)]


def pretraining(run: Run) -> list[Task]:
    return _recognisers(run, False, "the recipe trains no recogniser from scratch")


def fine_tuning(run: Run) -> list[Task]:
    return _recognisers(run, True, "the recipe fine-tunes no recogniser")


def language_models(run: Run) -> list[Task]:
    asr, found = run.config.asr, []
    sets = [DATA / name for name in asr.lm_data]
    texts = [data / "text" for data in sets]
    parts = {part for source in asr.names() for part in folded(run, source)}
    if asr.lm:
        config, units = config_path(run, asr.lm.config), asr.lm.units
        if units and asr.trainings[units].units == "start":
            tokens = model_path(run, units)
        else:
            tokens = TOKENS / (f"asr_{units}" if units else "lm")
        command = ["slu", "train-lm", asr.lm, config, tokens, OUTPUT, "--train", *sets]
        command += ["--valid", DATA / "valid", "--device", DEVICE]
        inputs = [config, tokens, *texts, DATA / "valid/text"]
        found += [
            Task.of(
                output,
                [*command, "--home", output, *fold],
                inputs,
                training=True,
                budget=["epochs"],
            )
            for output, fold in versions(run, LM, "lm" in parts)
        ]
    if any(source.uses("bias") for source in asr.sources.values()):
        command, labels = (
            ["slu", "train-bias", OUTPUT, "--train", *sets],
            [d / "semantic" for d in sets],
        )
        found += [
            Task.of(output, [*command, *fold], [LANG, *texts], labels)
            for output, fold in versions(run, BIAS, "bias" in parts)
        ]
    if not found:
        raise NotApplicableError("the recipe has no language model")
    return found
