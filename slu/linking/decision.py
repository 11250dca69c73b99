"""Learning the trees that turn evidence into probabilities."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slu.curves import write_curves
from slu.errors import InputError
from slu.linking import evidence, memory
from slu.linking.generator import GROUPS, PRIOR
from slu.linking.settings import LinkerSettings
from slu.linking.trees import Floats, Trees
from slu.scoring.calibration import expit

_LEAST_ROWS = 10
_FORGOTTEN_SHARE = 0.2
# What is known of a value that training never had.
_NEW_VALUE = {"item_by_ngrams": np.nan} | memory.NEW_VALUE


def _forget_some(features: Floats, seed: int) -> Floats:
    """Return the features, with a share of the values made to look unseen in training.

    Where training has every value often, the trees would otherwise learn that a new one is wrong.
    """
    names, found = list(GROUPS), features.copy()
    is_mentioned = ~np.isnan(features[:, names.index("tokens")])
    rows = is_mentioned & (np.random.default_rng(seed).random(len(features)) < _FORGOTTEN_SHARE)
    found[np.ix_(rows, [names.index(name) for name in _NEW_VALUE])] = list(_NEW_VALUE.values())
    return found


def fit_trees(
    features: Floats,
    right: NDArray[np.bool_],
    folds: NDArray[np.int64],
    settings: LinkerSettings,
    seed: int,
    curves: Path | None = None,
) -> tuple[Trees, Floats]:
    """Return trees fitted on all rows, and each row's estimate by trees that lacked its fold."""
    import lightgbm  # With scikit-learn and pandas, it takes longer to import than torch.

    if len(right) < _LEAST_ROWS or len(np.unique(folds)) < 2:
        raise InputError("there is too little data for the linker. Try --systems crf_ee.")
    parameters = {
        "objective": "binary",
        "num_leaves": settings.leaves,
        "learning_rate": settings.shrinkage,
        "min_data_in_leaf": min(20, len(right) // 20 + 1),
        "feature_fraction": 0.4,
        "lambda_l2": 5.0,
        "max_bin": 63,
        "monotone_constraints": [evidence.DIRECTIONS.get(name, 0) for name in GROUPS],
        "seed": seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    prior = features[:, PRIOR].copy()
    # No tree splits on a column of zeros.
    is_hidden = [group in settings.without for group in GROUPS.values()]
    data = lightgbm.Dataset(
        np.where(is_hidden, 0, _forget_some(features, seed)),
        right,
        init_score=prior if prior.any() else None,
        feature_name=list(GROUPS),
        categorical_feature=list(evidence.CATEGORICAL),
        params=parameters,
    )
    splits = [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in np.unique(folds)]
    stop = lightgbm.early_stopping(20, verbose=False)
    history: Any = lightgbm.cv(
        parameters, data, settings.trees, splits, callbacks=[stop], return_cvbooster=True
    )
    crossed = history["cvbooster"]
    if curves:
        write_curves(curves, ({"valid_loss": x} for x in history["valid binary_logloss-mean"]))
    trees = crossed.best_iteration if crossed.best_iteration > 0 else settings.trees
    estimates = np.empty(len(right))
    for booster, (_, rows) in zip(crossed.boosters, splits, strict=True):
        odds = booster.predict(features[rows], num_iteration=trees, raw_score=True, num_threads=1)
        estimates[rows] = expit(prior[rows] + odds)
    return Trees.of(lightgbm.train(parameters, data, trees).dump_model()), estimates
