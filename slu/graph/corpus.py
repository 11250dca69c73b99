"""The word graphs of a whole set."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from slu.domain.pronunciation import Pronouncer
from slu.errors import InputError, suggest
from slu.graph.combine import combine
from slu.graph.settings import InputSettings
from slu.graph.sources import Evidence, Source, read_source
from slu.graph.wordgraph import WordGraph
from slu.kaldi.tables import read_table
from slu.losses import stop_if_most

log = logging.getLogger(__name__)


# An utterance's key, and what each source has for it.
type UtteranceEvidence = tuple[str, dict[str, Evidence]]


def require_effect(settings: InputSettings, sources: Mapping[str, Source]) -> None:
    """Raise for a setting that cannot change the graphs of these sources."""
    default, is_alone = InputSettings(), len(sources) == 1
    samples = [next(iter(source.values())) for source in sources.values() if source]
    only_lists = bool(samples) and not any(isinstance(each, WordGraph) for each in samples)
    for name, is_idle, case in (
        ("gaps", settings.rover, "rover"),
        ("gaps", not settings.align, "'align: false'"),
        ("sound", not settings.align, "'align: false'"),
        ("rover", not settings.align, "'align: false'"),
        ("score_scale", settings.weighting == "counts", "'weighting: counts'"),
        ("weights", is_alone and set(settings.weights.values()) != {1}, "one source"),
        ("tune_weights", is_alone, "one source"),
        ("acoustic_scale", only_lists, "no lattices"),
        ("lm_scale", only_lists, "no lattices"),
    ):
        if is_idle and (getattr(settings, name) or None) != (getattr(default, name) or None):
            raise InputError(f"the setting {name} has no effect with {case}. Remove it.")


def read_sources(
    paths: Mapping[str, Path], data: Path, settings: InputSettings
) -> dict[str, Source]:
    """Read an input's sources by name, and check them against the data directory `data`.

    A source that lacks utterances gives a warning. It is an error if most are in no source.
    """
    for name in settings.weights.keys() - paths.keys():
        raise InputError(f"weights: there is no source '{name}'. {suggest(name, paths)}")
    keys = set(read_table(data / "utt2spk"))
    sources = {name: read_source(path, settings) for name, path in paths.items()}
    require_effect(settings, sources)
    missing = {name: keys.difference(source) for name, source in sources.items()}
    for name, source in sources.items():
        if missing[name] == keys and source:
            raise InputError(
                f"{paths[name]} has no utterance of {data}: its keys are like "
                f"'{next(iter(source))}'. Use the keys of utt2spk."
            )
    if lost := keys.intersection(*missing.values()):
        where = " or ".join(map(str, paths.values()))
        stop_if_most(
            len(lost),
            len(keys),
            f"of {data} have no hypothesis in {where}, such as '{min(lost)}'",
            "Add them, with an empty hypothesis where nothing was recognised.",
        )
    for name, lacking in missing.items():
        if lacking:
            log.warning("%s lacks %d of %d utterances", paths[name], len(lacking), len(keys))
    return sources


def gather(keys: Iterable[str], sources: Mapping[str, Source]) -> Iterator[UtteranceEvidence]:
    """Yield what each source has for each key, which may be nothing."""
    for key in keys:
        yield key, {name: source.get(key, ()) for name, source in sources.items()}


def combine_all(
    utterances: Iterable[UtteranceEvidence],
    settings: InputSettings,
    pronouncer: Pronouncer | None,
    strict: bool = False,
) -> Iterator[tuple[str, WordGraph]]:
    """Yield each utterance's graph.

    One that is past a limit is an error if `strict`. Otherwise it is reported, and is empty.
    """
    faults, total = [], 0
    for key, evidence in utterances:
        total += 1
        try:
            yield key, combine(evidence, settings, pronouncer)
        except InputError as error:
            if strict:
                raise InputError(f"{key}: {error}") from None
            faults.append(f"{key}: {error}")
            log.warning("%s counts as empty: %s", key, error)
            yield key, WordGraph.from_tokens(())
    if faults:
        stop_if_most(len(faults), total, "have no word graph", f"The first is {faults[0]}")
