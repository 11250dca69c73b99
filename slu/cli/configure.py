"""Turn run.sh's options and configuration into shell variables and settings files.

`check` finds what is wrong or missing, and writes nothing. `start` begins stage 1, once the work
directory is locked. `sets` comes after stage 1, and gives all that depends on the data.
"""

import logging
from argparse import REMAINDER, ArgumentParser, Namespace
from pathlib import Path

from slu.errors import InputError
from slu.experiment import asr_variables, variables
from slu.experiment.corpus import DATA, has_own_train, keeps_data, recall, sample_of
from slu.experiment.options import Options
from slu.experiment.replacing import give_up
from slu.experiment.requirements import missing
from slu.experiment.run import Run
from slu.experiment.shell import Variables, assignments, write_settings
from slu.experiment.stamps import Stamp, edits, entry_of

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("phase", choices=["check", "start", "models", "sets"])
    parser.add_argument("recipe", metavar="RECIPE_DIR", type=Path)
    parser.add_argument("conf", metavar="CONF_DIR", type=Path, help="for the settings files")
    parser.add_argument("options", nargs=REMAINDER, help="those of run.sh")


def _check(run: Run) -> Variables:
    if problems := missing(run):
        raise InputError("\n- ".join(["the run cannot start:", *problems]))
    return variables.first_variables(run)


def _start(run: Run, conf: Path) -> Variables:
    choice, data = run.corpus, run.work / DATA
    if not run.options.corpora and keeps_data(choice, run.work, run.recipe):
        log.warning(
            "the corpus that %s/ came from is out of reach, so it is used as it is", run.data
        )
        return {"corpus_origin": "none"}
    if choice.origin == "data":
        log.info("  data/ is your own. It is only read, and its sets are prepared in %s/", run.data)
    elif choice.origin == "user" and not run.options.corpora:
        log.info("  the corpus is %s. --corpus changes it", " and ".join(choice.corpora))
    last = recall(run.work, run.recipe, choice.recipe_paths)
    is_own = has_own_train(data, last.sample if last else [])
    is_read = any(Path(path).is_relative_to(data.resolve()) for path in choice.corpora)
    if is_own and not is_read and choice.origin != "data":
        log.warning("your data/train is not used, as the corpus is another. Add --corpus data")
    if not run.options.flag("dry-run"):
        if is_own and str(data) in choice.corpora and not data.is_symlink():
            give_up(data)
        choice.remember(run.work)
    return {"corpus_origin": choice.origin}


def _models(run: Run, conf: Path) -> Variables:
    """Choose the default models and voices, now that the data's language is known."""
    write_settings(conf, variables.first_settings_files(run))
    return variables.first_variables(run)


def _check_edits(run: Run) -> None:
    """Validate the sets that have been changed since stage 1, and note a `train` that has not."""
    folder = run.work / run.data
    edited = edits(folder, with_nested=False) if Stamp.read(folder) else []
    if names := {entry_of(name) for name in edited} & {*run.sets}:
        from slu.corpora.validation import require_no_leak, require_usable

        for name in sorted(names):
            require_usable(folder / name)
        require_no_leak(folder / "train", [folder / name for name in run.sets[1:]])
    last = recall(run.work, run.recipe, run.corpus.recipe_paths)
    if last and last.data == str(run.data) == str(DATA) and "train/text" not in edited:
        last.sample = sample_of(folder / "train/text")
        last.remember(run.work)


def _sets(run: Run, conf: Path) -> Variables:
    if not run.options.flag("dry-run"):
        for name in ("train", "valid"):
            if not run.has(name, "."):
                is_first = run.config.stage <= 1
                remedy = "Give a corpus with one." if is_first else "Stage 1 makes it."
                raise InputError(f"{run.work / run.data / name} is missing. {remedy}")
        _check_edits(run)
    for name, sets in run.graph_sets.items():
        if lacking := [each for each in run.sets[1:] if each not in sets]:
            log.info("  the input %s is not scored on %s, for lack of hypotheses", name, lacking[0])
    write_settings(conf, variables.settings_files(run) | asr_variables.settings_files(run))
    return variables.variables(run) | asr_variables.variables(run)


def run(args: Namespace) -> None:
    current = Run(Options(args.recipe.resolve(), args.options))
    if args.phase == "check":
        found = _check(current)
    else:
        found = {"start": _start, "models": _models, "sets": _sets}[args.phase](current, args.conf)
    print(assignments(found))
