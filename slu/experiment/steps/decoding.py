"""Stage 11."""

from pathlib import Path

from slu.experiment.run import DATA, Run
from slu.experiment.steps.shards import count_shards, shard_paths
from slu.experiment.steps.training import evidence, require_systems, workspace_options
from slu.experiment.task import OUTPUT, Task


def _shards(run: Run, set_name: str, output: Path) -> list[Path]:
    return shard_paths(output, count_shards(set_name, run.config.shard_size))


def decodes(run: Run) -> list[Task]:
    require_systems(run)
    found = []
    for system, seed, name, set_name, output in run.decodes():
        model, shards = run.system_dir(system, seed), _shards(run, set_name, output)
        inputs = [model / "model.json", model, *evidence(run, system.settings, [name], [set_name])]
        for number, shard in enumerate(shards, 1):
            options = [*workspace_options(system.settings), "--shard", number, len(shards)]
            command = ["slu", "decode", *options, model, name, set_name, OUTPUT]
            found.append(Task.of(shard, command, inputs, [DATA / set_name / "context"]))
    return found


def merges(run: Run) -> list[Task]:
    require_systems(run)
    split = ((output, _shards(run, set_name, output)) for *_, set_name, output in run.decodes())
    return [
        Task.of(output, ["slu", "merge-decodes", *shards, OUTPUT], shards)
        for output, shards in split
        if len(shards) > 1
    ]
