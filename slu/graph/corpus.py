"""The word graphs of a whole set."""

import logging
from collections.abc import Iterable, Iterator, Mapping

from slu.domain.pronunciation import Pronouncer
from slu.errors import InputError
from slu.graph.combine import combine
from slu.graph.settings import InputSettings
from slu.graph.sources import Evidence, Source
from slu.graph.wordgraph import WordGraph

log = logging.getLogger(__name__)


type Heard = tuple[str, dict[str, Evidence]]


def gather(keys: Iterable[str], sources: Mapping[str, Source]) -> Iterator[Heard]:
    """What each source has for each key, which may be nothing."""
    for key in keys:
        yield key, {name: source.get(key, ()) for name, source in sources.items()}


def combine_all(
    heard: Iterable[Heard],
    settings: InputSettings,
    pronouncer: Pronouncer | None,
    strict: bool = False,
) -> Iterator[tuple[str, WordGraph]]:
    """An utterance that is past a limit is an error if `strict`, or else reported and empty."""
    for key, evidence in heard:
        try:
            yield key, combine(evidence, settings, pronouncer)
        except InputError as error:
            if strict:
                raise InputError(f"{key}: {error}") from None
            log.warning("%s counts as empty: %s", key, error)
            yield key, WordGraph.from_tokens(())
