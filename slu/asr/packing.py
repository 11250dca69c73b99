"""Packing a recogniser. A pretrained one is exported, in 8 bits where that costs little."""

import logging
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from slu.asr.audio import Audio
from slu.asr.recogniser import Recogniser, is_espnet
from slu.asr.search import Search
from slu.asr.settings import LONGEST_SECONDS, FeatureSettings
from slu.domain.text import tokens
from slu.errors import InputError
from slu.runtime.quantisation import is_costly

log = logging.getLogger(__name__)


def _errors(recogniser: Recogniser, audio: Audio, words: list[str], language: str) -> int:
    found = []
    if len(inputs := recogniser.prepare(audio)):
        encoded = recogniser.encode(inputs)
        scorers = {name: each for name, (_, each) in recogniser.scorers(encoded, 1).items()}
        search = Search(recogniser.spellings, recogniser.end, 1, 1, str)
        weights = dict.fromkeys(scorers, 1.0)
        found = search.run(scorers, weights, recogniser.limit(encoded)) if scorers else []
    return Levenshtein.distance(words, tokens(found[0].text, language) if found else [])


def pack_recogniser(
    model: Path,
    directory: Path,
    language: str,
    features: FeatureSettings,
    examples: Sequence[tuple[Audio, str]] | None,
) -> None:
    """Write a directory with no pickle in it. `examples` judge 8 bits, and None rules them out."""
    if is_espnet(model):
        from slu.asr import espnet

        espnet.load(model, language, features, "cpu").pack(directory)
        return
    from slu.asr.hub import Hub

    hub = Hub(str(model), language, "cpu")
    hub.save(directory)
    whole = [(a, tokens(t, language)) for a, t in examples or () if a.seconds <= LONGEST_SECONDS]
    words = max(1, sum(len(each) for _, each in whole))

    def accepts(quantised: Recogniser) -> bool:
        plain = hub.recogniser()
        more = [_errors(quantised, *e, language) - _errors(plain, *e, language) for e in whole]
        log.info("8 bits make %+d errors in %d words", sum(more), words)
        return not is_costly([100 * each * len(whole) / words for each in more])

    try:
        hub.export(directory, None if examples is None else accepts)
    except InputError as error:
        log.warning("%s will need torch and transformers to run, because %s", model, error)
