"""Stages 6 to 8: n-best decoding, rescoring and acoustic features."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from slu.asr.settings import RESCORED, RescoreSettings, SourceSettings
from slu.experiment.run import DATA, ENCODER, LANG, NotApplicableError, Run
from slu.experiment.steps.asr_training import BIAS, LM
from slu.experiment.steps.folds import fold_path, folded, sets_of
from slu.experiment.steps.graphs import source_path
from slu.experiment.steps.shards import count_shards, shard_paths
from slu.experiment.steps.speech import FBANK, model_path, recordings, unperturbed
from slu.experiment.task import DEVICE, OUTPUT, Task

SOURCES = Path("exp/sources")
HYPS = Path("exp/hyps")


def _sources(run: Run) -> dict[str, SourceSettings]:
    if not run.config.asr.sources:
        raise NotApplicableError("the recipe has no recogniser")
    return run.config.asr.sources


def _rescoring(run: Run) -> RescoreSettings:
    if not run.config.asr.rescore:
        raise NotApplicableError("the recipe rescores nothing")
    return run.config.asr.rescore


def _task(
    output: Path,
    command: list[object],
    inputs: list[Path],
    named: dict[str, Path],
    optional: list[Path],
) -> Task:
    """`named` are further inputs, each given by the option of its name."""
    options = [word for name, path in named.items() for word in (f"--{name}", path)]
    words = ["slu", *command, *options]
    return Task.of(output, words, [LANG, *inputs, *named.values()], optional)


def _is_own(run: Run, source: str) -> bool:
    """Whether the recipe trains the source's recogniser."""
    asr = run.config.asr
    return asr.sources[source].model in asr.trainings


def _device(run: Run, source: str) -> list[object]:
    """A GPU pays for a pretrained model. Our own are searched in steps too small for one."""
    return [] if _is_own(run, source) else ["--device", DEVICE]


def _features(run: Run, source: str, set_name: str) -> dict[str, Path]:
    return {"feats": FBANK / set_name} if _is_own(run, source) else {}


def _parts(run: Run, source: str) -> dict[str, Path]:
    if source == RESCORED:
        return {"lm": LM} if run.config.asr.lm else {}
    settings = run.config.asr.sources[source]
    fused = {name: path for name, path in (("lm", LM), ("bias", BIAS)) if settings.uses(name)}
    return {"model": model_path(run, settings.model), **fused}


def _shards(
    run: Run, source: str, set_name: str
) -> list[tuple[Path, list[object], dict[str, Path]]]:
    """Each share of a set, its options, and the parts that its fold replaces."""
    asr, output = run.config.asr, HYPS / source / set_name
    seen = folded(run, source) if set_name == "train" else set()
    count = 1 if source == RESCORED else count_shards(set_name, asr.shard_size)
    count = asr.folds if seen else count
    parts = {name: path for name, path in _parts(run, source).items() if name in seen}
    return [
        (shard, ["--shard", k, count], {name: fold_path(path, k) for name, path in parts.items()})
        for k, shard in enumerate(shard_paths(output, count), 1)
    ]


def _merges(run: Run, source: str) -> Iterator[Task]:
    for set_name in sets_of(run, source):
        if len(shards := [path for path, *_ in _shards(run, source, set_name)]) > 1:
            yield Task.of(HYPS / source / set_name, ["slu", "merge-nbest", *shards, OUTPUT], shards)


def sources(run: Run) -> list[Task]:
    found = []
    for name, settings in _sources(run).items():
        parts = _parts(run, name)
        model = parts.pop("model")
        located = msgspec.structs.replace(settings, model=str(model))
        command = ["make-source", located, OUTPUT, "--features", unperturbed(run.config.asr)]
        command += _device(run, name)
        inputs, optional = [model], list[Path]()
        if settings.is_tuned:
            required, optional = recordings("valid")
            inputs += [DATA / "valid/text", *required]
            command += ["--valid", DATA / "valid"]
            parts |= _features(run, name, "valid")
        found.append(_task(SOURCES / name, command, inputs, parts, optional))
    return found


def decodes(run: Run) -> list[Task]:
    found = []
    for name in _sources(run):
        for set_name in sets_of(run, name):
            required, optional = recordings(set_name)
            for output, shard, parts in _shards(run, name, set_name):
                command = ["recognise", SOURCES / name, DATA / set_name, OUTPUT, *shard]
                command += _device(run, name)
                parts |= _features(run, name, set_name)
                found.append(_task(output, command, [SOURCES / name, *required], parts, optional))
    return found


def decode_merges(run: Run) -> list[Task]:
    return [task for name in _sources(run) for task in _merges(run, name)]


def _given(settings: RescoreSettings, set_name: str) -> dict[str, Path]:
    return {"given": source_path(settings.given, set_name)} if settings.given else {}


def rescorer(run: Run) -> list[Task]:
    settings = _rescoring(run)
    inputs = [HYPS / settings.source / "valid", DATA / "valid/text"]
    parts = _parts(run, RESCORED) | _given(settings, "valid")
    parts |= {"arpa": run.resolve(settings.arpa)} if settings.arpa else {}
    return [_task(SOURCES / RESCORED, ["make-rescorer", *inputs, OUTPUT], inputs, parts, [])]


def rescores(run: Run) -> list[Task]:
    settings, found = _rescoring(run), []
    for set_name in sets_of(run, RESCORED):
        data, lists = DATA / set_name, HYPS / settings.source / set_name
        inputs = [SOURCES / RESCORED, lists, data / "utt2spk"]
        for output, shard, parts in _shards(run, RESCORED, set_name):
            command = ["rescore", SOURCES / RESCORED, data, lists, OUTPUT, *shard]
            found.append(_task(output, command, inputs, parts | _given(settings, set_name), []))
    return found


def rescore_merges(run: Run) -> list[Task]:
    _rescoring(run)
    return list(_merges(run, RESCORED))


def encoder_dumps(run: Run) -> list[Task]:
    if not (name := run.config.asr.encoder):
        raise NotApplicableError("the recipe has no encoder to take features from")
    model, found = SOURCES / name / "model", []
    for set_name in run.sets:
        output, (required, optional) = ENCODER / set_name, recordings(set_name)
        command = ["dump-encoder", model, DATA / set_name, OUTPUT, "--home", output]
        command += _device(run, name)
        found.append(
            _task(output, command, [model, *required], _features(run, name, set_name), optional)
        )
    return found
