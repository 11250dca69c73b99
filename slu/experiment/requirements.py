"""What a run needs and lacks, found before its first stage."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from slu.asr import requirements as asr
from slu.experiment.corpus import keeps_data
from slu.experiment.run import Run
from slu.tagging.settings import BILM, NetworkSettings

_QUEUES = ("train_cmd", "cuda_cmd", "decode_cmd")


def _programs(run: Run) -> Iterator[str]:
    for queue in _QUEUES:
        words = os.environ.get(queue, "").split()
        if not words:
            yield f"cmd.sh does not export {queue}."
            continue
        if not shutil.which(words[0]) and not shutil.which(run.resolve(words[0])):
            yield f"cmd.sh names {words[0]}, which is not on PATH."
        if words[:2] == ["slu", "job"] and "--config" in words[:-1]:
            config = run.resolve(words[words.index("--config") + 1])
            if not config.is_file():
                yield f"cmd.sh names {config}, which does not exist."
            for program in ("sbatch", "squeue", "scancel"):
                if not shutil.which(program):
                    yield f"cmd.sh asks for Slurm, and {program} is not on PATH."


def _corpus(run: Run) -> Iterator[str]:
    is_kept = not run.options.corpora and keeps_data(run.corpus, run.work, run.recipe)
    if run.config.stage > 1 or is_kept:
        return
    for path in run.corpus.corpora:
        if not Path(path).exists():
            yield f"there is no corpus at {path}."
    if not run.corpus.corpora and run.config.corpus.where:
        yield f"no corpus is given. {run.config.corpus.where}"


def _models(run: Run) -> Iterator[str]:
    for name in run.config.selected():
        settings = run.config.system(name).settings
        if not isinstance(settings, NetworkSettings):
            continue
        is_file = settings.embeddings not in ("none", BILM)
        files = [settings.embeddings] if is_file else run.config.embeddings.text
        for path in map(
            run.resolve, filter(None, [*files, *settings.adapt.sources, settings.adapt.model])
        ):
            # A relative path is in the work directory, where an earlier stage may yet make it.
            if path.is_absolute() and not path.exists():
                yield f"the system {name} needs {path}, which does not exist."


def missing(run: Run) -> list[str]:
    found = [
        *_corpus(run),
        *_programs(run),
        *_models(run),
        *asr.missing(run.config.asr, run.is_espnet),
    ]
    return list(dict.fromkeys(found))
