"""Stage 13."""

from pathlib import Path

from slu.errors import InputError
from slu.experiment.run import Run
from slu.experiment.steps.scoring import SCORES
from slu.experiment.steps.training import require_systems
from slu.experiment.task import OUTPUT, Task
from slu.files import read_json


def tasks(run: Run) -> list[Task]:
    require_systems(run)
    if not (SCORES / "results.json").exists():
        raise InputError(f"{SCORES / 'results.json'} is missing. Stage 12 makes it.")
    rows = [
        row for row in read_json(SCORES / "results.json") if row["packed"] and row["set"] == "valid"
    ]
    best = max(rows, key=lambda row: row["f1"] + row["accuracy"])
    source = run.system_dir(run.config.system(best["system"]), best["seed"])
    command = ["slu", "pack", source, best["input"], OUTPUT]
    return [Task.of(Path("exp/model"), command, [source])]
