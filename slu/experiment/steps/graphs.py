"""Stage 9."""

from pathlib import Path

from slu.errors import InputError
from slu.experiment.run import DATA, GRAPHS, LANG, NotApplicableError, Run
from slu.experiment.task import OUTPUT, Task
from slu.graph.settings import TRANSCRIPT, InputSettings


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


def _sources(settings: InputSettings, set_name: str) -> tuple[list[str], list[Path]]:
    """A set's sources as arguments, and the files that they stand for."""
    paths = {source: source_path(source, set_name) for source in settings.sources}
    named = [f"{source}={path}" for source, path in paths.items()]
    return named, [DATA / set_name / "utt2spk", *paths.values()]


def tasks(run: Run) -> list[Task]:
    found = []
    for name, set_name in needed(run):
        settings, data = run.inputs[name], DATA / set_name
        if not settings.sources:
            raise InputError(
                f"the input '{name}' has no sources. Write {name}: {{sources: [...]}}."
            )
        named, inputs = _sources(settings, set_name)
        if settings.tune_weights and len(settings.sources) > 1:
            held_out, files = _sources(settings, "valid")
            named += ["--tune-on", str(DATA / "valid"), *held_out]
            inputs += [DATA / "valid/text", *files]
        command = ["slu", "make-graphs", settings, LANG, data, OUTPUT, *named]
        found.append(
            Task.of(GRAPHS / name / set_name, command, [LANG, *inputs], [data / "segments"])
        )
    if not found:
        raise NotApplicableError("the only input is the transcript")
    return found
