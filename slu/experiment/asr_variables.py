"""The variables and settings files of the audio stages.

SLU systems must learn from the errors of models that have not seen the utterance. So where a model
has trained on `train`, each fold of its speakers is recognised by a model that left the fold out.
"""

from pathlib import Path

from msgspec.structs import replace

from slu.asr.settings import RESCORED, FrontEndSettings, RescoreSettings
from slu.errors import InputError
from slu.experiment.run import Run
from slu.experiment.shell import Variables

FBANK = "dump/fbank"
LM = "exp/lm/lstm"
BIAS = "exp/lm/trigram"


def sets_of(run: Run, source: str) -> list[str]:
    """List the sets that a source must recognise: those to score, and those to learn from."""
    rescore = run.config.asr.rescore
    users = {source, RESCORED} if rescore and rescore.source == source else {source}
    graphs = (sets for name, sets in run.graph_sets.items() if users & {*run.inputs[name].sources})
    return list(dict.fromkeys([*(name for sets in graphs for name in sets), *run.sets[1:]]))


def _has_heard_train(run: Run, model: str | None) -> bool:
    """Tell whether a training, or the one that it starts from, has `train` among its data."""
    training = run.config.asr.trainings.get(model or "")
    return bool(training and ("train" in training.data or _has_heard_train(run, training.start)))


def folded_parts(run: Run, source: str) -> list[str]:
    """List those of a source's `model`, `lm` and `bias` that need folds."""
    asr = run.config.asr
    if "train" not in sets_of(run, source):
        return []
    has_read = "train" in asr.lm_data
    if source == RESCORED:
        return ["lm"] if has_read and asr.lm else []
    settings = asr.sources[source]
    parts = [part for part in ("lm", "bias") if has_read and settings.uses(part)]
    return parts + ["model"] * _has_heard_train(run, settings.model)


def _model_path(run: Run, model: str) -> Path:
    is_trained = model in run.config.asr.trainings
    return Path(f"exp/asr_{model}") if is_trained else run.resolve_model(run.recogniser_name(model))


def _training_variables(run: Run, folded: dict[str, list[str]]) -> Variables:
    asr = run.config.asr
    trainings = asr.trainings
    is_perturbed = asr.features.speeds != (1.0,)
    for name, each in trainings.items():
        each.check_kind(run.is_espnet(name))
    espnet = [each for name, each in trainings.items() if run.is_espnet(name)]
    learnt = list(dict.fromkeys(name for each in espnet for name in each.data))
    # The training set of SLU may be text alone.
    plain = run.sets if run.has("train", "wav.scp") else run.sets[1:]
    plain = [*plain, *(each.valid for each in espnet), *learnt * (not is_perturbed)]
    with_folds = {each.model for name, each in asr.sources.items() if "model" in folded[name]}
    starts = {trainings[name].start for name in with_folds}
    with_folds |= {name for name in starts if name and _has_heard_train(run, name)}
    return {
        "fbank_sets": list(dict.fromkeys(plain)) if espnet else [],
        "perturbed_sets": learnt * is_perturbed,
        "perturbed": "_sp" * is_perturbed,
        "feature_shard_size": asr.feature_shard_size,
        "pretrainings": [name for name, each in trainings.items() if not each.start],
        "finetunings": [name for name, each in trainings.items() if each.start],
        "train_sets_of": {name: list(each.data) for name, each in trainings.items()},
        "valid_set_of": {name: each.valid for name, each in trainings.items()},
        "start_of": {n: _model_path(run, t.start) if t.start else "" for n, t in trainings.items()},
        "folds_of": {name: asr.folds * (name in with_folds) for name in trainings},
        "start_has_folds": {n: str(t.start in with_folds).lower() for n, t in trainings.items()},
    }


def _lm_variables(run: Run, folded: dict[str, list[str]]) -> Variables:
    asr = run.config.asr
    parts = {part for each in folded.values() for part in each}
    has_bias = any(source.uses("bias") for source in asr.sources.values())
    return {
        "lms": ["lstm"] * bool(asr.lm) + ["trigram"] * has_bias,
        "lm_sets": list(asr.lm_data),
        "lm_units": f"dump/tokens/asr_{asr.lm.units}" if asr.lm and asr.lm.units else "",
        "lm_folds": {"lstm": asr.folds * ("lm" in parts), "trigram": asr.folds * ("bias" in parts)},
    }


def variables(run: Run) -> Variables:
    asr = run.config.asr
    sources, rescore = asr.sources, asr.rescore
    for name in {each for source in sources for each in sets_of(run, source)}:
        is_mute = run.has(name, "utt2spk") and not run.has(name, "wav.scp")
        if is_mute and name not in asr.synthesis:
            raise InputError(
                f"{run.data / name} has no wav.scp. Add one, or name it in asr.synthesis."
            )
    folded = {name: folded_parts(run, name) for name in asr.names()}
    return {
        **_training_variables(run, folded),
        **_lm_variables(run, folded),
        "sources": list(sources),
        "asr_folds": asr.folds,
        "asr_shard_size": asr.shard_size,
        "recognised_sets": {name: sets_of(run, name) for name in asr.names()},
        "folded_parts": folded,
        "model_of": {name: _model_path(run, each.model) for name, each in sources.items()},
        "fbank_of": {
            name: FBANK * (each.model in asr.trainings and run.is_espnet(each.model))
            for name, each in sources.items()
        },
        "lm_of": {name: LM * each.uses("lm") for name, each in sources.items()}
        | {RESCORED: LM * bool(asr.lm)},
        "bias_of": {name: BIAS * each.uses("bias") for name, each in sources.items()},
        "tuned_on": {
            n: run.data / "valid" if s.is_tuned or not run.is_espnet(s.model) else ""
            for n, s in sources.items()
        },
        "first_pass": rescore.source if rescore else "",
        "given": (rescore and rescore.given) or "",
        "arpa": run.resolve(rescore.arpa) if rescore and rescore.arpa else "",
        "encoder": asr.encoder or "",
    }


def settings_files(run: Run) -> dict[str, object]:
    asr = run.config.asr
    files: dict[str, object] = {f"source.{name}": each for name, each in asr.sources.items()}
    if asr.trainings or asr.sources:
        files |= {"features": replace(asr.features, speeds=(1.0,)), "features_sp": asr.features}
    for name, each in asr.trainings.items():
        config = str(run.resolve_shared(each.config)) if run.is_espnet(name) else each.config
        files[f"training.{name}"] = replace(each, config=config)
    if asr.lm:
        files["lm"] = replace(asr.lm, config=str(run.resolve_shared(asr.lm.config)))
    rescore = asr.rescore and RescoreSettings(asr.rescore.source, asr.rescore.given)
    files["front_end"] = FrontEndSettings(asr.names(), rescore, asr.encoder)
    return files
