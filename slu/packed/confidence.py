"""Calibrating the confidence of a whole meaning.

An answer with no items has a scale of its own, since nothing that was proposed speaks against it.
"""

from collections.abc import Collection, Sequence

from slu.domain.items import Item
from slu.domain.parse import Parameters, Parse
from slu.scoring.calibration import fit_scale, rescale

_SUREST = 0.998


def _names(parse: Parse) -> tuple[str, str]:
    return ("whole_slope", "whole_bias") if parse.items else ("empty_slope", "empty_bias")


def _raw(parse: Parse) -> float:
    return min(max(parse.confidence, 1 - _SUREST), _SUREST)


def fit_confidence(parses: Sequence[Parse], references: Sequence[Collection[Item]]) -> Parameters:
    """Return the scales. Where every reference has items, no answer without any could be right."""
    found: Parameters = {}
    pairs = list(zip(parses, references, strict=True))
    has_outside = not all(references)
    for names in sorted({_names(parse) for parse in parses if parse.items or has_outside}):
        own = [(parse, items) for parse, items in pairs if _names(parse) == names]
        right = [set(parse.items) == set(items) for parse, items in own]
        found |= dict(zip(names, fit_scale([_raw(parse) for parse, _ in own], right), strict=True))
    return found


def calibrate(parse: Parse, parameters: Parameters) -> None:
    slope, bias = _names(parse)
    if slope in parameters and "error" not in parse.extra:
        parse.calibrated = float(rescale(_raw(parse), parameters[slope], parameters[bias]))
