"""Usage: python -m bench.pairs WORK_DIR SET

Joins a set's sentences in pairs, and counts how often the packed model gets both right: apart, and
as two groups of one sentence. It reads the recogniser's 1-best, if the set has one.
"""

import random
import sys
from pathlib import Path

import slu
from slu.corpora.datadir import DataDir
from slu.domain.items import Item
from slu.domain.meaning import Meaning
from slu.kaldi.nbest import read_nbest
from slu.report.rejection import intents

PAIRS = 600


def main(work: Path, name: str) -> None:
    data, model = DataDir(work / "data" / name), slu.load(work / "exp/model")
    texts = data.text
    if "given" in data.sources:
        texts = {key: each[0].text for key, each in read_nbest(data.sources["given"]).items()}
    keys, rng = [key for key, items in data.semantic.items() if items], random.Random(0)
    pairs = [rng.sample(keys, 2) for _ in range(PAIRS)]

    def parse(sentences):
        return [
            Meaning.of((Item(i["act"], i["slot"], i["value"]), i["group"]) for i in each["items"])
            for each in model.parse_many(sentences)
        ]

    used = sorted({key for pair in pairs for key in pair})
    alone = dict(zip(used, parse(texts[key] for key in used), strict=True))
    expected = [Meaning((), tuple(tuple(data.semantic[key]) for key in pair)) for pair in pairs]
    found = {"apart": [Meaning((), tuple(alone[k].ungrouped for k in pair)) for pair in pairs]}
    for word in (" and ", " and then ", " "):
        found[f"joined by '{word}'"] = parse(word.join(texts[k] for k in pair) for pair in pairs)
    for title, meanings in found.items():
        both = list(zip(expected, meanings, strict=True))
        whole = sum(one.key == other.key for one, other in both)
        right = sum(intents(one).key == intents(other).key for one, other in both)
        print(f"{title}: {100 * whole / PAIRS:.1f}% wholly, {100 * right / PAIRS:.1f}% by intent")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
