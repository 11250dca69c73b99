"""Usage: python -m bench.nearest CATSLU_WORK_DIR

The nearest of a million values by phone edit distance, against RapidFuzz. The queries are the
places that the recogniser got wrong in `valid` and `dev`. Both sides get the default cut-off.
"""

import sys
import time
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from bench.places import SLOT, enlarge
from slu.corpora.utterances import Training, Workspace
from slu.domain.elimination import DEFAULT_THRESHOLD, Domain
from slu.domain.text import join, tokens
from slu.tagging.examples import read_examples
from slu.tagging.settings import NetworkSettings


def misheard(work: Path) -> list[str]:
    training = Training(
        Domain.load(work / "data/lang"), Workspace(work / "data", work / "exp/graphs"), 1
    )
    return [
        words
        for example in read_examples(
            NetworkSettings(train_on=("given",)), training, ["valid", "dev"]
        )
        for start, end, item in example.spans
        if item.slot == SLOT and (words := join(example.sentence.tokens[start:end])) != item.value
    ]


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def main(work: Path) -> None:
    lang, queries = work / "bench/lang", misheard(work)
    if not lang.exists():
        enlarge(work / "data/lang", lang)
        print(
            f"built the index in {timed(lambda: Domain.load(lang).indexes[SLOT].by_sound)[1]:.0f} s"
        )
    index = Domain.load(lang).indexes[SLOT]
    trie, symbols, letters = index.by_sound.trie, index.by_sound.symbols, {}
    size = sum(array.nbytes for array in trie) / 1e6
    print(f"{len(index.forms)} values, an index of {size:.0f} MB, {len(queries)} queries")

    def spelt(sound):
        """One byte for each phone, which is RapidFuzz's fastest case."""
        return "".join(letters.setdefault(phone[0], chr(len(letters))) for phone in sound)

    values, prefix, each = [], [""] * (trie.longest[0] + 1), [spelt([s]) for s in symbols]
    for symbol, depth, ends in zip(
        trie.symbol.tolist(), trie.depth.tolist(), np.diff(trie.first).tolist(), strict=True
    ):
        prefix[depth] = prefix[depth - 1] + each[symbol] if depth else ""
        values += [prefix[depth]] * ends
    phones = [spelt(index.pronouncer.sound(tokens(query, "zh"))) for query in queries]
    limits = [int(DEFAULT_THRESHOLD * len(query)) for query in phones]
    index.nearest(queries[0], DEFAULT_THRESHOLD)
    found, ours = timed(lambda: [index.nearest(query, DEFAULT_THRESHOLD) for query in queries])
    options = {"scorer": Levenshtein.distance}
    single, one = timed(
        lambda: [
            process.extractOne(q, values, score_cutoff=n, **options)
            for q, n in zip(phones, limits, strict=True)
        ]
    )
    _, batch = timed(
        lambda: process.cdist(
            phones, values, dtype=np.uint8, score_cutoff=max(limits), **options
        ).argmin(axis=1)
    )
    print(f"slu: {1000 * ours / len(queries):.2f} ms a query")
    for name, seconds in (("extractOne", one), ("cdist", batch)):
        print(f"{name}: {1000 * seconds / len(queries):.2f} ms a query: {seconds / ours:.1f} times")
    pairs = [
        (a.distance if a else np.inf, b[1] if b else np.inf)
        for a, b in zip(found, single, strict=True)
    ]
    closer, further = sum(a < b for a, b in pairs), sum(a > b for a, b in pairs)
    print(f"ours is closer, through a polyphone, for {closer} queries, and further for {further}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
