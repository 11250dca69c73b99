"""Lexicon features (Li 2019, section 3): whether each n-gram of a sentence is in a lexicon."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ORDERS = 3
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# A longer lexicon may be mapped from a file, and is searched where it is.
_MOST_COPIED = 10_000

type Hashes = NDArray[np.uint64]


class Table(NamedTuple):
    """Sorted hashes, and the number of the lexicon that has each."""

    members: Hashes
    owners: NDArray[np.int64]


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


def joined(lexicons: Mapping[int, Hashes]) -> list[Table]:
    """Put numbered lexicons in few tables, so that many cost no more to search than one."""
    short = {number: each for number, each in lexicons.items() if len(each) <= _MOST_COPIED}
    tables = [
        Table(each, np.broadcast_to(number, each.shape))
        for number, each in lexicons.items()
        if number not in short
    ]
    if short:
        members = np.concatenate(list(short.values()))
        owners, order = np.repeat(list(short), list(map(len, short.values()))), members.argsort()
        tables.append(Table(members[order], owners[order]))
    return tables


def contains(tables: Iterable[Table], queries: Hashes, count: int) -> NDArray[np.bool_]:
    """Tell for each query, along a last axis, which of `count` lexicons have it."""
    found, flat = np.zeros((queries.size, count), np.bool_), queries.ravel()
    for members, owners in tables:
        ends = members.searchsorted(flat, "right")
        sizes = ends - members.searchsorted(flat)
        rows = np.repeat(np.arange(len(flat)), sizes)
        found[rows, owners[np.arange(len(rows)) + (ends - sizes.cumsum())[rows]]] = True
    return found.reshape(*queries.shape, count)
