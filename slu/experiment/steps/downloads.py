"""Stage 1's copies of pretrained models, so that no later stage needs the network."""

from pathlib import Path

from slu.experiment.run import NotApplicableError, Run
from slu.experiment.task import OUTPUT, Task

MODELS = Path("dump/models")


def pretrained_path(run: Run, model: str) -> Path:
    """The user's own folder, or the copy of a model that Hugging Face knows as `owner/name`."""
    own = run.resolve(model)
    is_hub_name = model.count("/") == 1 and model[0].isalnum()
    return MODELS / model if is_hub_name and not own.exists() else own


def tasks(run: Run) -> list[Task]:
    config = run.config
    wanted: dict[str, list[str]] = {each.model: [] for each in config.asr.sources.values()}
    for name in config.selected():
        if encoder := getattr(config.system(name).settings, "encoder", None):
            wanted[encoder.model] = ["--text"]
    found = [
        Task.of(path, ["slu", "fetch-model", *options, name, OUTPUT], [])
        for name, options in wanted.items()
        if (path := pretrained_path(run, name)).is_relative_to(MODELS)
    ]
    if not found:
        raise NotApplicableError("the recipe downloads no model")
    return found
