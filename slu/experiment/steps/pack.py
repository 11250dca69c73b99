"""Stage 13."""

from pathlib import Path

from slu.asr.settings import RESCORED, FrontEndSettings, RescoreSettings
from slu.errors import InputError
from slu.experiment.run import ENCODER, Run
from slu.experiment.steps.recognition import SOURCES
from slu.experiment.steps.scoring import SCORES
from slu.experiment.steps.training import require_systems
from slu.experiment.task import OUTPUT, Task
from slu.files import read_json


def _listener(run: Run, system: str, input_name: str) -> FrontEndSettings | None:
    """The recognisers of the packed input, or else the recipe's last."""
    asr = run.config.asr
    if not asr.sources:
        return None
    names = [name for name in run.inputs[input_name].sources if name in asr.names()]
    names = names or asr.names()[-1:]
    is_heard = getattr(run.config.system(system).settings, "acoustic", "none") != "none"
    rescore = RESCORED in names and asr.rescore
    return FrontEndSettings(
        names,
        RescoreSettings(rescore.source, rescore.given) if rescore else None,
        asr.encoder if is_heard else None,
    )


def tasks(run: Run) -> list[Task]:
    require_systems(run)
    if not (SCORES / "results.json").exists():
        raise InputError(f"{SCORES / 'results.json'} is missing. Stage 12 makes it.")
    rows = [
        row for row in read_json(SCORES / "results.json") if row["packed"] and row["set"] == "valid"
    ]
    best = max(rows, key=lambda row: row["f1"] + row["accuracy"])
    source = run.system_dir(run.config.system(best["system"]), best["seed"])
    command: list[object] = ["slu", "pack", source, best["input"], OUTPUT]
    inputs = [source]
    if listener := _listener(run, best["system"], best["input"]):
        command += ["--listener", listener, "--sources", SOURCES]
        inputs += [SOURCES / name for name in listener.directories()]
        if listener.encoder:
            command += ["--encoder", ENCODER / "train"]
            inputs.append(ENCODER / "train")
    return [Task.of(Path("exp/model"), command, inputs)]
