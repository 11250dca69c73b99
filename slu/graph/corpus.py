"""The word graphs of a whole set."""

from collections.abc import Iterable, Iterator, Mapping

from slu.domain.pronunciation import Pronouncer
from slu.errors import InputError
from slu.graph.combine import combine
from slu.graph.settings import InputSettings
from slu.graph.sources import Source, top_text
from slu.graph.wordgraph import WordGraph


def combine_all(
    keys: Iterable[str],
    sources: Mapping[str, Source],
    settings: InputSettings,
    pronouncer: Pronouncer | None,
) -> Iterator[tuple[str, WordGraph]]:
    """A graph for every key, which is empty where no source has the utterance."""
    for key in keys:
        evidence = {name: source[key] for name, source in sources.items() if key in source}
        try:
            yield key, combine(evidence, settings, pronouncer)
        except InputError as error:
            raise InputError(f"{key}: {error}") from None


def top_texts(keys: Iterable[str], sources: Mapping[str, Source]) -> dict[str, str]:
    """The best hypothesis of the first source that has one."""
    return {
        key: next(filter(None, (top_text(each.get(key, ())) for each in sources.values())), "")
        for key in keys
    }
