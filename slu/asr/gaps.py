"""Keeping the bias from deleting and inventing words.

A language model gains by leaving out what it does not expect, and by adding what it does. So each
biased hypothesis is compared with what the recogniser hears alone, and pays for its gaps.
"""

from collections.abc import Sequence
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from slu.domain.text import tokens

# Words may be respelt to this many times their length for nothing.
_STRETCH = 1.5
# A deleted byte counts for more than the trigram charges for one of an unknown word.
_DELETED = 2.5


def _size(words: Sequence[str]) -> int:
    return sum(len(word.encode()) + 1 for word in words)


def gap_bytes(plain: str, biased: str) -> float:
    """Return how many bytes one text has that nothing in the other stands for."""
    one, other, total = tokens(plain), tokens(biased), 0.0
    for is_equal, group in groupby(Levenshtein.opcodes(one, other), lambda op: op.tag == "equal"):
        if not is_equal:
            first, *_, last = [*group] * 2
            sizes = (
                _size(one[first.src_start : last.src_end]),
                _size(other[first.dest_start : last.dest_end]),
            )
            gap = max(0, max(sizes) - _STRETCH * min(sizes))
            total += gap * (_DELETED if sizes[0] > sizes[1] else 1)
    return total
