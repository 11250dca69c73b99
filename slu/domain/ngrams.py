"""Lexicon features (Li 2019, section 3): whether each n-gram of a sentence is in a lexicon."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

ORDERS = 3
_MIXER = np.uint64(0x9E3779B97F4A7C15)

type Hashes = NDArray[np.uint64]


@lru_cache(maxsize=1 << 16)
def _hash(token: str) -> int:
    return int.from_bytes(blake2b(token.encode(errors="replace"), digest_size=8).digest())


def hashes(words: Sequence[str]) -> Hashes:
    """Hash the n-gram of each order that starts at each position.

    An empty word ends a sentence. An n-gram that runs over one, or over the end, is 0.
    """
    each = np.array([*(_hash(word) if word else 0 for word in words), *[0] * ORDERS], np.uint64)
    found = np.empty((len(words), ORDERS), np.uint64)
    found[:, 0] = each[: len(words)]
    for n in range(1, ORDERS):
        before, word = found[:, n - 1], each[n : n + len(words)]
        found[:, n] = (before * _MIXER + word) * ((before > 0) & (word > 0))
    return found


def joined_pairs(words: Sequence[str]) -> Hashes:
    """Hash each word written together with the next. Single characters are not joined."""
    pairs = zip(words, [*words[1:], ""], strict=True)
    return np.array([_hash(a + b) if a[1:] and b[1:] else 0 for a, b in pairs], np.uint64)


def collect(sentences: Iterable[Sequence[str]]) -> Hashes:
    """Return the sorted hashes of every n-gram."""
    found = np.unique(hashes([word for sentence in sentences for word in (*sentence, "")]))
    return found[found > 0]


def contains(members: Hashes, queries: Hashes) -> NDArray[np.bool_]:
    if not len(members):
        return np.zeros(queries.shape, np.bool_)
    found: NDArray[np.bool_] = members.take(members.searchsorted(queries), mode="clip") == queries
    return found
