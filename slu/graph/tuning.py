"""Each source's weight, chosen by the word errors of the best path on held-out data."""

from collections.abc import Mapping

import msgspec
from rapidfuzz.distance import Levenshtein

from slu.domain.pronunciation import Pronouncer
from slu.domain.text import tokens
from slu.graph.corpus import combine_all, gather
from slu.graph.settings import InputSettings
from slu.graph.sources import Source

# Relative to the first source's weight, in order of preference.
_RATIOS = (1.0, 0.7, 1.4, 0.5, 2.0, 0.25, 4.0)
_MOST_TUNED_ON = 2000


def tune_weights(
    texts: Mapping[str, str],
    sources: Mapping[str, Source],
    settings: InputSettings,
    pronouncer: Pronouncer,
) -> InputSettings:
    keys = list(texts)[:: 1 + len(texts) // _MOST_TUNED_ON]
    references = {key: tokens(texts[key], pronouncer.language) for key in keys}

    def errors(tried: InputSettings) -> int:
        graphs = combine_all(gather(keys, sources), tried, pronouncer)
        return sum(Levenshtein.distance(references[key], graph.best()) for key, graph in graphs)

    first, *others = sources
    for name in others:
        base = settings.weights.get(first, 1.0)
        weights = (settings.weights | {name: base * ratio} for ratio in _RATIOS)
        settings = min((msgspec.structs.replace(settings, weights=w) for w in weights), key=errors)
    return settings
