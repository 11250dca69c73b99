"""A linear classifier of whole word graphs, by the n-grams of words and phones that they hold.

The taggers read one path at a time. This one sees the rivals together, and so learns which mixtures
of hypotheses a phrase tends to be heard as.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from slu.arrays import damaged, read_arrays, write_arrays
from slu.domain.items import Item
from slu.domain.pronunciation import Pronouncer
from slu.files import read_json, write_json
from slu.graph.utterance import Utterance
from slu.kernels import fast_kernel
from slu.schema import convert

FEATURES = ("item_by_ngrams", "label_by_ngrams")
_NAMES, _WEIGHTS = "ngrams.json", "ngrams.safetensors"
_PATHS = 30

type Floats = NDArray[np.float32]
# The rows of an utterance's n-grams, and their values.
type Bag = tuple[NDArray[np.int32], Floats]


@lru_cache(maxsize=1 << 14)
def class_names(item: Item) -> tuple[str, str]:
    return str(item), f"any {item.label}"


@fast_kernel
def score(weights: Floats, rows: NDArray[np.int32], values: Floats) -> Floats:
    scores = np.zeros(weights.shape[1], np.float32)
    for k, row in enumerate(rows):
        for j in range(len(scores)):
            scores[j] += values[k] * weights[row, j]
    return scores


def to_bag(values: dict[int, float]) -> Bag:
    return np.fromiter(values, np.int32), np.fromiter(values.values(), np.float32)


class Bagger:
    """Turns an utterance into a sparse vector of n-grams. Row 0 is the bias."""

    def __init__(self, pronouncer: Pronouncer, names: Sequence[str] = ()) -> None:
        self.pronouncer, self.names = pronouncer, ["", *names]
        self.rows = {name: row for row, name in enumerate(self.names)}
        self._of_path = lru_cache(maxsize=1 << 15)(self._ngrams)

    def _ngrams(self, path: tuple[str, ...]) -> tuple[str, ...]:
        words, phones = ("<", *path, ">"), ("<", *self.pronouncer.phones(path), ">")
        pairs = map(" ".join, pairwise(words))
        triples = map(" ".join, zip(phones, phones[1:], phones[2:], strict=False))
        return tuple(dict.fromkeys([*path, *pairs, *triples]))

    def describe(self, utterance: Utterance) -> dict[str, float]:
        """Return the square roots of the n-grams' posteriors, and the context's features."""
        posteriors: dict[str, float] = defaultdict(float)
        for path, probability in utterance.graph.nbest(_PATHS):
            for name in self._of_path(path):
                posteriors[name] += probability
        # A word has three phone triples or so, which together should count as much as it does.
        found = {
            name: posterior**0.5 / (1 + (name.count(" ") > 1))
            for name, posterior in posteriors.items()
            if posterior > 1e-3
        }
        words = [name for name in found if " " not in name]
        for item in utterance.context:
            found |= dict.fromkeys((f"\t{item}", f"\t{item.label}", f"\t{item.act}"), 1.0)
            label = str(item.label)
            found |= {f"{word}\t{label}": found[word] for word in words}
        return {"": 1.0, **found}

    def bag(self, utterance: Utterance) -> Bag:
        rows = self.rows
        return to_bag(
            {rows[name]: x for name, x in self.describe(utterance).items() if name in rows}
        )


class NgramClassifier:
    def __init__(self, bagger: Bagger, classes: Sequence[str], weights: Floats) -> None:
        self.bagger, self.classes, self.weights = bagger, classes, weights
        self.columns = {name: column for column, name in enumerate(classes)}

    def save(self, directory: Path) -> None:
        write_json(directory / _NAMES, [self.bagger.names[1:], self.classes], compact=True)
        write_arrays(directory / _WEIGHTS, {"weights": self.weights.astype(np.float16)})

    @classmethod
    def load(cls, directory: Path, pronouncer: Pronouncer) -> "NgramClassifier":
        where = directory / _NAMES
        names, classes = convert(read_json(where), tuple[list[str], list[str]], where)
        (weights,) = read_arrays(directory / _WEIGHTS, {"weights": (np.float16, 2)}).values()
        if weights.shape != (len(names) + 1, len(classes)):
            raise damaged(directory / _WEIGHTS)
        return cls(Bagger(pronouncer, names), classes, weights.astype(np.float32))

    def log_odds(self, utterance: Utterance, items: Iterable[Item]) -> NDArray[np.float64]:
        """Return the `FEATURES` of each item, which are NaN if it was rare in training."""
        scores = np.append(score(self.weights, *self.bagger.bag(utterance)), np.nan)
        columns = [self.columns.get(name, -1) for item in items for name in class_names(item)]
        return scores[columns].reshape(-1, len(FEATURES))
