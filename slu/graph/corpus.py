"""The word graphs of a whole set."""

import logging
from collections.abc import Iterable, Iterator, Mapping

from slu.domain.pronunciation import Pronouncer
from slu.errors import InputError
from slu.graph.combine import combine
from slu.graph.settings import InputSettings
from slu.graph.sources import Source, top_text
from slu.graph.wordgraph import WordGraph

log = logging.getLogger(__name__)


def combine_all(
    keys: Iterable[str],
    sources: Mapping[str, Source],
    settings: InputSettings,
    pronouncer: Pronouncer | None,
    strict: bool = False,
) -> Iterator[tuple[str, WordGraph]]:
    """A graph for every key, which is empty where no source has the utterance.

    An utterance that is past a limit is an error if `strict`, and otherwise reported and empty.
    """
    for key in keys:
        evidence = {name: source.get(key, ()) for name, source in sources.items()}
        try:
            yield key, combine(evidence, settings, pronouncer)
        except InputError as error:
            if strict:
                raise InputError(f"{key}: {error}") from None
            log.warning("%s counts as empty: %s", key, error)
            yield key, WordGraph.from_tokens(())


def top_text_of(key: str, sources: Mapping[str, Source]) -> str:
    """The best hypothesis of the first source that has one."""
    return next(filter(None, (top_text(each.get(key, ())) for each in sources.values())), "")
