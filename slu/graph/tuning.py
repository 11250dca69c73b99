"""Each source's weight, chosen by the word errors of the best path on held-out data."""

from collections.abc import Mapping

import msgspec
from rapidfuzz.distance import Levenshtein

from slu.domain.pronunciation import Pronouncer
from slu.domain.text import tokens
from slu.graph.corpus import combine_all, gather
from slu.graph.settings import InputSettings
from slu.graph.sources import Source

# Relative to the best source's weight, in order of preference.
_RATIOS = (1.0, 0.7, 0.5, 0.25, 0.1, 1.4, 2.0)
# So small a vote changes no best path, and yet its words are in the graph.
_LEAST = 0.001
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

    def weighing(weights: dict[str, float]) -> InputSettings:
        return msgspec.structs.replace(settings, weights=weights)

    # From the best source alone, so that no combination that is worse than it can be chosen.
    alone = {name: dict.fromkeys(sources, _LEAST) | {name: 1.0} for name in sources}
    first, *others = sorted(sources, key=lambda name: errors(weighing(alone[name])))
    chosen = weighing(alone[first])
    for name in others:
        tried = [weighing(chosen.weights | {name: ratio}) for ratio in _RATIOS]
        chosen = min([*tried, chosen], key=errors)
    return chosen
