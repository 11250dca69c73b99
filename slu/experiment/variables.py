"""The variables and settings files of run.sh: of stage 1, and of the SLU stages after it."""

import os
from pathlib import Path

import msgspec
from msgspec.structs import replace

from slu.corpora.origin import Origin
from slu.domain.templates import load_grammars
from slu.errors import InputError
from slu.experiment.config import System
from slu.experiment.run import MODELS, VOICES, Run
from slu.experiment.shell import Variables
from slu.graph.settings import TRANSCRIPT
from slu.report.settings import ReportSettings
from slu.tagging.settings import BILM, NetworkSettings


def _downloads(run: Run, models: list[str]) -> list[str]:
    return [
        name for name in dict.fromkeys(models) if run.resolve_model(name).is_relative_to(MODELS)
    ]


def _sentences(run: Run, name: str) -> Path:
    """Locate the domain file from which a synthesised set takes its sentences."""
    if name != "corpus":
        return run.resolve_shared(name)
    files = [
        path / "domain.yaml" if path.is_dir() else path for path in map(Path, run.corpus.corpora)
    ]
    if found := [path for path in files if path.suffix.lower() in (".yaml", ".yml")]:
        return found[0]
    raise InputError("asr.synthesis has 'sentences: corpus', and no corpus is a domain file.")


def first_variables(run: Run) -> Variables:
    """Return the variables that do not depend on the data."""
    config, asr = run.config, run.config.asr
    settings = [config.system(name).settings for name in config.selected()]
    encoders = [
        run.encoder_name(each.encoder) for each in settings if getattr(each, "encoder", None)
    ]
    named = [*(s.model for s in asr.sources.values()), *(t.start for t in asr.trainings.values())]
    recognisers = [run.recogniser_name(n) for n in named if n and n not in asr.trainings]
    voices = {name: run.voices(each) for name, each in asr.synthesis.items()}
    fetched = (n for each in voices.values() for n, path in each.items() if VOICES in path.parents)
    made = {name: each.sentences for name, each in asr.synthesis.items() if each.sentences}
    return {
        "work": run.work,
        "data": run.data,
        "first_stage": config.stage,
        "last_stage": "" if config.stop_stage is None else config.stop_stage,
        "dry_run": str(run.options.flag("dry-run")).lower(),
        "force": str(run.options.flag("force")).lower(),
        "nj": config.nj or max(config.ngpu, len(os.sched_getaffinity(0))),
        "ngpu": config.ngpu,
        "nodes": config.nodes,
        "seeds": list(map(str, config.seeds)),
        "systems": config.selected(),
        "pack_weights": str(config.pack_weights).lower(),
        "shard_size": config.shard_size,
        "corpora": tuple(run.corpus.corpora),
        "corpus_options": tuple(f"{name}={value}" for name, value in config.corpus.options.items()),
        "recognisers_to_fetch": _downloads(run, recognisers),
        "encoders_to_fetch": _downloads(run, encoders),
        "voices_to_fetch": list(dict.fromkeys(fetched)),
        "language": run.language,
        "synthesised_sets": list(asr.synthesis),
        "sentences_of": {name: _sentences(run, file) for name, file in made.items()},
    }


def first_settings_files(run: Run) -> dict[str, object]:
    return {
        f"voices.{name}": replace(
            each, sentences=None, piper=tuple(map(str, run.voices(each).values()))
        )
        for name, each in run.config.asr.synthesis.items()
    }


def _network(system: System) -> NetworkSettings | None:
    return system.settings.network() if isinstance(system.settings, NetworkSettings) else None


def _network_owner(run: Run, system: System) -> str:
    """Name the catalogue's first system with the same network, whichever are being run."""
    network = _network(system)
    same = (name for name in run.config.catalogue if _network(run.system(name)) == network)
    return next(same) if network else system.name


def _refit_variables(run: Run) -> Variables:
    """Decide which systems are trained again, with what was held out of `train`."""
    data = run.work / run.data
    origin = Origin.load(data)
    holds_out = any(each.holds_out for each in load_grammars(data)) or bool(origin.put_back)
    learnt = [name for name in run.sets[1:] if name in origin.generated + origin.put_back]
    is_refitted = holds_out and bool(learnt)
    final = "exp/refit/slu" if is_refitted else "exp/slu"
    return {
        "put_back": "dump/held_out" * holds_out,
        "put_back_sets": origin.put_back,
        "refit": "none" if not is_refitted else "best" if learnt == run.sets[1:] else "all",
        "valid_is_learnt": "true" * ("valid" in learnt),
        "scored_by": {name: "exp/slu" if name in learnt else final for name in run.sets},
        "final": final,
    }


def variables(run: Run) -> Variables:
    scored = {
        f"{system.name}/{name}": [
            each
            for each in run.sets[1:]
            if run.has_input(name, each) and each not in getattr(system.settings, "train_sets", ())
        ]
        for system in run.systems
        for name in run.inputs_of(system)
    }
    return {
        "sets": run.sets,
        "inputs": list(run.graph_sets),
        "graph_sets": run.graph_sets,
        "inputs_of": {system.name: run.inputs_of(system) for system in run.systems},
        "networks_of": {system.name: _network_owner(run, system) for system in run.systems},
        "decoded_sets": scored,
        **_refit_variables(run),
    }


def _catalogue_entry(run: Run, system: System) -> dict[str, object]:
    """Return the system's settings with their paths located, and the inputs to tune it for."""
    settings = system.settings
    if isinstance(settings, NetworkSettings):
        adapt, encoder, vectors = settings.adapt, settings.encoder, settings.embeddings
        sources = tuple(str(run.resolve(path)) for path in adapt.sources)
        settings = replace(
            settings,
            embeddings=vectors if vectors in ("none", BILM) else str(run.resolve(vectors)),
            adapt=replace(
                adapt, sources=sources, model=adapt.model and str(run.resolve(adapt.model))
            ),
            encoder=encoder
            and replace(encoder, model=str(run.resolve_model(run.encoder_name(encoder)))),
        )
    tuned = [name for name in run.inputs_of(system) if run.has_input(name, "valid")]
    entry = {"kind": system.kind, **msgspec.to_builtins(settings), "inputs": tuned or [TRANSCRIPT]}
    for section, _, key in (name.rpartition(".") for name in settings.unused()):
        (entry[section] if section else entry).pop(key, None)
    return entry


def settings_files(run: Run) -> dict[str, object]:
    config, options = run.config, run.config.corpus.options
    texts = [str(run.resolve(path)) for path in config.embeddings.text]
    report = ReportSettings(
        title=" ".join([run.recipe.name, *(each for each in options.values() if each.isalnum())]),
        note=config.corpus.note,
        command=run.options.command(),
        packable=run.known_inputs(config.pack_inputs, "pack_inputs") or list(run.graph_sets),
        published=[row for row in config.published if row.options.items() <= options.items()],
        summary=config.summary,
    )
    return {
        **{f"input.{name}": run.inputs[name] for name in run.graph_sets},
        **{f"system.{system.name}": _catalogue_entry(run, system) for system in run.systems},
        "embeddings": replace(config.embeddings, text=texts),
        "report": report,
    }
