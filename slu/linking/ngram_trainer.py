"""Training of the n-gram classifier, by AdaGrad on each fold's complement."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from slu.domain.items import Item
from slu.domain.privacy import shared
from slu.domain.pronunciation import Pronouncer
from slu.graph.utterance import Utterance
from slu.kernels import fast_kernel
from slu.linking.ngrams import Bag, Bagger, Floats, NgramClassifier, class_names, score, to_bag

_LEAST_USES = 3
_MOST_NGRAMS, _MOST_CLASSES = 40_000, 400
_EPOCHS, _RATE = 4, 0.2


@fast_kernel
def _step(weights: Floats, squares: Floats, bag: Bag, targets: Floats) -> None:
    """Take an AdaGrad step on the logistic loss, skipping the classes that are plainly right."""
    rows, values = bag
    errors = 1 / (1 + np.exp(-np.maximum(score(weights, rows, values), -30))) - targets
    wrong = np.flatnonzero(np.abs(errors) > 1e-3)
    for k, row in enumerate(rows):
        for j in wrong:
            gradient = values[k] * errors[j]
            squares[row, j] += gradient * gradient
            weights[row, j] -= _RATE * gradient / np.sqrt(squares[row, j])


def _commonest(counts: dict[str, int], most: int) -> list[str]:
    ranked = sorted(counts, key=lambda name: (-counts[name], name))[:most]
    return sorted(name for name in ranked if counts[name] >= _LEAST_USES)


def _learn_ngrams(
    utterances: Sequence[Utterance], pronouncer: Pronouncer
) -> tuple[Bagger, list[Bag]]:
    """Return a bagger of the commonest shared n-grams, and each utterance's bag."""
    seen = {"": 0}
    bags = [
        to_bag({seen.setdefault(name, len(seen)): x for name, x in described.items()})
        for described in map(Bagger(pronouncer).describe, utterances)
    ]
    uses = np.zeros(len(seen), np.int64)
    for rows, _ in bags:
        uses[rows] += 1
    kept = shared((each.key, bag[0].tolist()) for each, bag in zip(utterances, bags, strict=True))
    counts = {name: uses.item(row) for name, row in seen.items() if row and row in kept}
    bagger = Bagger(pronouncer, _commonest(counts, _MOST_NGRAMS))
    new = np.array([bagger.rows.get(name, -1) for name in seen], np.int32)
    renumbered = ((new[rows], values) for rows, values in bags)
    return bagger, [(rows[rows >= 0], values[rows >= 0]) for rows, values in renumbered]


def train_folds(
    labelled: Sequence[tuple[Utterance, Collection[Item], int]], pronouncer: Pronouncer
) -> dict[int, NgramClassifier]:
    """Return for each fold a classifier that learnt from the other folds."""
    utterances = [each for each, *_ in labelled]
    bagger, bags = _learn_ngrams(utterances, pronouncer)
    meant = [{name for item in items for name in class_names(item)} for _, items, _ in labelled]
    kept = shared(zip((each.key for each in utterances), meant, strict=True))
    classes = _commonest(Counter(name for each in meant for name in each & kept), _MOST_CLASSES)
    targets = np.array([[name in each for name in classes] for each in meant], np.float32)
    folds, classifiers = np.array([fold for *_, fold in labelled]), {}
    for fold in np.unique(folds).tolist():
        seen, rng = np.flatnonzero(folds != fold), np.random.default_rng(fold)
        weights = np.zeros((len(bagger.names), len(classes)), np.float32)
        times = targets[seen].sum(axis=0)
        weights[0] = np.log((times + 0.5) / (len(seen) + 1))
        squares = np.full_like(weights, 0.05)
        for _ in range(_EPOCHS):
            for k in rng.permutation(seen):
                _step(weights, squares, bags[k], targets[k])
        classifiers[fold] = NgramClassifier(bagger, classes, weights)
        # That a class has a column at all must not give this fold's labels away.
        for column in np.flatnonzero(times < _LEAST_USES):
            del classifiers[fold].columns[classes[column]]
    return classifiers


def mean(classifiers: Collection[NgramClassifier]) -> NgramClassifier:
    first = next(iter(classifiers))
    weights = np.mean([each.weights for each in classifiers], axis=0)
    return NgramClassifier(first.bagger, first.classes, weights)
