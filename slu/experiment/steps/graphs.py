"""Stage 9."""

from pathlib import Path

from slu.experiment.run import DATA, GRAPHS, LANG, TRANSCRIPT, NotApplicableError, Run
from slu.experiment.task import OUTPUT, Task


def source_path(source: str, set_name: str) -> Path:
    """A source's hypotheses: the corpus's own, or else those of the recipe's recognisers."""
    if source == TRANSCRIPT:
        return DATA / set_name / "text"
    given = DATA / set_name / "hyps" / source
    return given if given.exists() else Path("exp/hyps") / source / set_name


def needed(run: Run) -> list[tuple[str, str]]:
    """Each input on each evaluation set, and on `train` if a system learns from it."""
    learnt = {name for s in run.systems for name in run.known_inputs(s.settings.train_on, s.name)}
    return [
        (name, set_name)
        for name in run.inputs
        for set_name in run.sets
        if name != TRANSCRIPT and (set_name != "train" or name in learnt)
    ]


def tasks(run: Run) -> list[Task]:
    found = []
    for name, set_name in needed(run):
        settings, data = run.inputs[name], DATA / set_name
        sources = {source: source_path(source, set_name) for source in settings.sources}
        named = [f"{source}={path}" for source, path in sources.items()]
        command = ["slu", "make-graphs", settings, LANG, data, OUTPUT, *named]
        inputs = [LANG, data / "utt2spk", *sources.values()]
        found.append(Task.of(GRAPHS / name / set_name, command, inputs))
    if not found:
        raise NotApplicableError("the only input is the transcript")
    return found
