"""A linear classifier of whole word graphs, by the n-grams of words and phones that they hold.

The taggers read one path at a time. This one sees the rivals together, and so learns which mixtures
of hypotheses a phrase tends to be heard as.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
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
_LEAST_USES = 3
_MOST_NGRAMS, _MOST_CLASSES = 40_000, 400
_EPOCHS, _RATE = 4, 0.2

type Floats = NDArray[np.float32]
# The rows of an utterance's n-grams, and their values.
type Bag = tuple[NDArray[np.int32], Floats]


def _classes(item: Item) -> tuple[str, str]:
    return str(item), f"any {item.label}"


@fast_kernel
def _score(weights: Floats, rows: NDArray[np.int32], values: Floats) -> Floats:
    scores = np.zeros(weights.shape[1], np.float32)
    for k, row in enumerate(rows):
        for j in range(len(scores)):
            scores[j] += values[k] * weights[row, j]
    return scores


@fast_kernel
def _step(weights: Floats, squares: Floats, bag: Bag, targets: Floats) -> None:
    """AdaGrad on the logistic loss. Most classes are plainly absent, and are passed over."""
    rows, values = bag
    errors = 1 / (1 + np.exp(-np.maximum(_score(weights, rows, values), -30))) - targets
    wrong = np.flatnonzero(np.abs(errors) > 1e-3)
    for k, row in enumerate(rows):
        for j in wrong:
            gradient = values[k] * errors[j]
            squares[row, j] += gradient * gradient
            weights[row, j] -= _RATE * gradient / np.sqrt(squares[row, j])


def _commonest(counts: Counter[str], most: int) -> list[str]:
    ranked = sorted(counts, key=lambda name: (-counts[name], name))[:most]
    return [name for name in ranked if counts[name] >= _LEAST_USES]


def _bag(values: dict[int, float]) -> Bag:
    return np.fromiter(values, np.int32), np.fromiter(values.values(), np.float32)


class Bagger:
    """Row 0 is the bias."""

    def __init__(self, pronouncer: Pronouncer, names: Sequence[str] = ()) -> None:
        self.pronouncer, self.names = pronouncer, ["", *names]
        self._rows = {name: row for row, name in enumerate(self.names)}
        self._of_path = lru_cache(maxsize=1 << 15)(self._ngrams)

    @classmethod
    def learn(
        cls, utterances: Iterable[Utterance], pronouncer: Pronouncer
    ) -> tuple["Bagger", list[Bag]]:
        """One that knows the commonest n-grams, and each utterance's bag."""
        seen = {"": 0}
        bags = [
            _bag({seen.setdefault(name, len(seen)): x for name, x in described.items()})
            for described in map(cls(pronouncer).describe, utterances)
        ]
        uses = np.zeros(len(seen), np.int64)
        for rows, _ in bags:
            uses[rows] += 1
        counts = Counter({name: uses.item(row) for name, row in seen.items() if row})
        bagger = cls(pronouncer, _commonest(counts, _MOST_NGRAMS))
        new = np.array([bagger._rows.get(name, -1) for name in seen], np.int32)
        renumbered = ((new[rows], values) for rows, values in bags)
        return bagger, [(rows[rows >= 0], values[rows >= 0]) for rows, values in renumbered]

    def _ngrams(self, path: tuple[str, ...]) -> tuple[str, ...]:
        words, phones = ("<", *path, ">"), ("<", *self.pronouncer.phones(path), ">")
        pairs = map(" ".join, pairwise(words))
        triples = map(" ".join, zip(phones, phones[1:], phones[2:], strict=False))
        return tuple(dict.fromkeys([*path, *pairs, *triples]))

    def describe(self, utterance: Utterance) -> dict[str, float]:
        """Each n-gram's root posterior, the context, and each word under each label of that."""
        chances: dict[str, float] = defaultdict(float)
        for path, probability in utterance.graph.nbest(_PATHS):
            for name in self._of_path(path):
                chances[name] += probability
        # A word has three phone triples or so, which together should count as much as it does.
        found = {
            name: chance**0.5 / (1 + (name.count(" ") > 1))
            for name, chance in chances.items()
            if chance > 1e-3
        }
        words = [name for name in found if " " not in name]
        for item in utterance.context:
            found |= dict.fromkeys((f"\t{item}", f"\t{item.label}", f"\t{item.act}"), 1.0)
            label = str(item.label)
            found |= {f"{word}\t{label}": found[word] for word in words}
        return {"": 1.0, **found}

    def bag(self, utterance: Utterance) -> Bag:
        rows = self._rows
        return _bag({rows[name]: x for name, x in self.describe(utterance).items() if name in rows})


class NgramClassifier:
    def __init__(self, bagger: Bagger, classes: Sequence[str], weights: Floats) -> None:
        self.bagger, self.classes, self.weights = bagger, classes, weights
        self.columns = {name: column for column, name in enumerate(classes)}

    @classmethod
    def by_fold(
        cls, labelled: Sequence[tuple[Utterance, Collection[Item], int]], pronouncer: Pronouncer
    ) -> dict[int, "NgramClassifier"]:
        """For each fold, a classifier that learnt from the others."""
        bagger, bags = Bagger.learn((each for each, *_ in labelled), pronouncer)
        meant = [{name for item in items for name in _classes(item)} for _, items, _ in labelled]
        classes = _commonest(Counter(name for each in meant for name in each), _MOST_CLASSES)
        targets = np.array([[name in each for name in classes] for each in meant], np.float32)
        folds, found = np.array([fold for *_, fold in labelled]), {}
        for fold in np.unique(folds).tolist():
            seen, chance = np.flatnonzero(folds != fold), np.random.default_rng(fold)
            weights = np.zeros((len(bagger.names), len(classes)), np.float32)
            times = targets[seen].sum(axis=0)
            weights[0] = np.log((times + 0.5) / (len(seen) + 1))
            squares = np.full_like(weights, 0.05)
            for _ in range(_EPOCHS):
                for k in chance.permutation(seen):
                    _step(weights, squares, bags[k], targets[k])
            found[fold] = cls(bagger, classes, weights)
            # That a class has a column at all must not give this fold's labels away.
            for column in np.flatnonzero(times < _LEAST_USES):
                del found[fold].columns[classes[column]]
        return found

    @classmethod
    def mean(cls, each: Collection["NgramClassifier"]) -> "NgramClassifier":
        first = next(iter(each))
        weights = np.mean([one.weights for one in each], axis=0)
        return cls(first.bagger, first.classes, weights)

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

    def judge(self, utterance: Utterance, items: Iterable[Item]) -> NDArray[np.float64]:
        """`FEATURES` of each item: log odds, or NaN for one that was rare in training."""
        scores = np.append(_score(self.weights, *self.bagger.bag(utterance)), np.nan)
        columns = [self.columns.get(name, -1) for item in items for name in _classes(item)]
        return scores[columns].reshape(-1, len(FEATURES))
