"""From evidence to probabilities, by boosted trees."""

from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from slu.errors import InputError
from slu.files import read_text, write_lines
from slu.linking import evidence, memory, ngrams
from slu.linking.settings import LinkerSettings

type Floats = NDArray[np.float64]

GROUPS = (
    evidence.FEATURES
    | dict.fromkeys(ngrams.FEATURES, "ngrams")
    | dict.fromkeys(memory.FEATURES, "memory")
)
_FILE = "trees.txt"
_LEAST_ROWS = 10


class Decider:
    def __init__(self, booster: lightgbm.Booster) -> None:
        self.booster = booster

    @classmethod
    def fit(
        cls,
        features: Floats,
        right: NDArray[np.bool_],
        folds: NDArray[np.int64],
        settings: LinkerSettings,
        seed: int,
    ) -> tuple["Decider", Floats]:
        """Trees on all the rows, and each row's estimate by trees that never saw its fold."""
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
        # No tree splits on a column of zeros.
        features = np.where([group in settings.without for group in GROUPS.values()], 0, features)
        data = lightgbm.Dataset(
            features,
            right,
            feature_name=list(GROUPS),
            categorical_feature=list(evidence.CATEGORICAL),
            params=parameters,
        )
        splits = [
            (np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in np.unique(folds)
        ]
        stop = lightgbm.early_stopping(20, verbose=False)
        crossed: Any = lightgbm.cv(
            parameters, data, settings.trees, splits, callbacks=[stop], return_cvbooster=True
        )["cvbooster"]
        trees = crossed.best_iteration if crossed.best_iteration > 0 else settings.trees
        estimates = np.empty(len(right))
        for booster, (_, rows) in zip(crossed.boosters, splits, strict=True):
            estimates[rows] = booster.predict(features[rows], num_iteration=trees, num_threads=1)
        return cls(lightgbm.train(parameters, data, trees)), estimates

    def save(self, directory: Path) -> None:
        write_lines(directory / _FILE, [self.booster.model_to_string()])

    @classmethod
    def load(cls, directory: Path) -> "Decider":
        try:
            return cls(lightgbm.Booster(model_str=read_text(directory / _FILE)))
        except lightgbm.basic.LightGBMError as error:
            raise InputError(f"{directory / _FILE} is damaged: {error}") from None

    def estimate(self, features: Floats) -> Floats:
        """The probability of each row's candidate."""
        return np.asarray(self.booster.predict(features, num_threads=1) if len(features) else [])
