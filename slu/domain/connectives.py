"""The words that join two commands, or two lines of an order."""

from collections.abc import Sequence
from functools import cache

from slu.domain.languages import family
from slu.domain.text import tokens

# The plainest comes first.
_WORDS = {
    "de": "und, und dann, dann, und auch, danach, und noch, außerdem",
    "en": "and, and then, then, and also, also, plus, after that, and after that, as well as",
    "es": "y, y luego, luego, y también, y después, además",
    "fr": "et, et puis, puis, et aussi, ensuite, et ensuite",
    "it": "e, e poi, poi, e anche",
    "ja": "それから, そして, あと",
    "nl": "en, en dan, en ook, daarna",
    "pl": "i, a potem, potem, oraz, a także",
    "pt": "e, e depois, depois, e também",
    "ru": "и, а потом, потом, а также, затем",
    "tr": "ve, sonra, ve sonra, ayrıca",
    "zh": "然后, 再, 并且, 还有, 另外, 顺便, 和, 再来",
}


@cache
def connectives(language: str) -> list[tuple[str, ...]]:
    written = _WORDS.get(family(language))
    return [tuple(tokens(each)) for each in written.split(",")] if written else []


def after_connective(words: Sequence[str], start: int, language: str) -> int:
    """Return where the longest connective at `start` ends, or `start` if none is there."""
    sizes = (len(c) for c in connectives(language) if tuple(words[start : start + len(c)]) == c)
    return start + max(sizes, default=0)


def connective_starts(words: Sequence[str], language: str) -> list[int]:
    starts, at = [], 0
    while at < len(words):
        end = after_connective(words, at, language)
        starts += [at] * (end > at)
        at = max(end, at + 1)
    return starts
