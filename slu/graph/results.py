"""A recogniser's result as JSON: Vosk's, with or without alternatives, and Whisper's."""

from typing import Any

import msgspec

from slu.errors import InputError
from slu.files import PathLike
from slu.kaldi.nbest import Hypothesis
from slu.schema import convert

# The keys that tell a result from a request, beside the `text` that both have.
KEYS = frozenset(["alternatives", "partial", "partial_result", "result", "segments"])


class _Alternative(msgspec.Struct):
    """Vosk's `confidence` here is a log score."""

    text: str
    confidence: float | None = None


class _Result(msgspec.Struct):
    text: str | None = None
    alternatives: list[_Alternative] | None = None
    partial: str | None = None


def read_result(written: Any, where: PathLike) -> list[Hypothesis] | None:
    """Return a result's hypotheses, or None for a partial one, which is no utterance."""
    result = convert(written, _Result, where)
    if result.alternatives is not None:
        return [Hypothesis(each.text.strip(), each.confidence) for each in result.alternatives]
    if result.text is None and result.partial is None:
        raise InputError(
            f"{where}: expected a result of Vosk or Whisper, with text or alternatives."
        )
    return None if result.text is None else [Hypothesis(result.text.strip())]
