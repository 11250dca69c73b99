"""Which hypotheses the recipe needs, and which of them come from folds of the training set.

SLU systems must learn from the errors of models that have not seen the utterance. So where a model
has trained on `train`, each fold of its speakers is recognised by a model that left the fold out.
"""

from pathlib import Path

from slu.asr.settings import RESCORED
from slu.experiment.run import Run
from slu.experiment.steps import graphs


def sets_of(run: Run, source: str) -> list[str]:
    """The evaluation sets, and `train` if a system learns from the source."""
    learnt = {
        each
        for name, set_name in graphs.needed(run)
        if set_name == "train"
        for each in run.inputs[name].sources
    }
    if RESCORED in learnt and run.config.asr.rescore:
        learnt.add(run.config.asr.rescore.source)
    return run.sets if source in learnt else run.sets[1:]


def folded(run: Run, source: str) -> set[str]:
    """Those of a source's `model`, `lm` and `bias` that have seen `train`, if it is needed."""
    asr = run.config.asr
    if "train" not in sets_of(run, source):
        return set()
    has_read = "train" in asr.lm_data
    if source == RESCORED:
        return {"lm"} if has_read and asr.lm else set()
    settings = asr.sources[source]
    training = asr.trainings.get(settings.model)
    parts = {part for part in ("lm", "bias") if has_read and settings.uses(part)}
    return parts | ({"model"} if training and "train" in training.data else set())


def fold_path(path: Path, fold: int) -> Path:
    return path.with_name(f"{path.name}_fold{fold}")


def versions(run: Run, path: Path, is_folded: bool) -> list[tuple[Path, list[object]]]:
    """A model's directory and those of its folds, each with the options that make it."""
    count = run.config.asr.folds
    folds = range(1, count + 1) if is_folded else ()
    return [(path, []), *((fold_path(path, k), ["--hold-out", k, count]) for k in folds)]
