"""From evidence to probabilities: boosted trees, and more that weigh each estimate's rivals."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray

from slu.errors import InputError
from slu.files import read_text, write_lines
from slu.linking import evidence, memory
from slu.linking.rivals import RIVALRY, rivalry
from slu.linking.settings import LinkerSettings

type Floats = NDArray[np.float64]

GROUPS = evidence.FEATURES | dict.fromkeys(memory.FEATURES, "memory")
_FILES = ("trees.txt", "rival_trees.txt")
_LEAST_ROWS = 10


class Table(NamedTuple):
    """The candidates of many utterances, a row each. `rivals` has one entry an utterance."""

    features: Floats
    rivals: list[NDArray[np.bool_]]

    def split(self, values: Floats) -> list[Floats]:
        ends = np.cumsum([pairs.shape[1] for pairs in self.rivals], dtype=np.int64)
        return np.split(values, ends)[:-1]

    def with_rivalry(self, estimates: Floats) -> Floats:
        rows = [rivalry(*pair) for pair in zip(self.rivals, self.split(estimates), strict=True)]
        return np.hstack([self.features, np.concatenate(rows)])


def _masked(table: Table, settings: LinkerSettings) -> Table:
    kept = np.array([group not in settings.without for group in GROUPS.values()])
    return table if kept.all() else table._replace(features=table.features * kept)


def _boost(
    features: Floats,
    names: list[str],
    right: NDArray[np.bool_],
    folds: NDArray[np.int64],
    parameters: dict[str, Any],
    trees: int,
) -> tuple[lightgbm.Booster, Floats]:
    """Trees on all the rows, and each row's estimate by trees that never saw its fold."""
    parameters = parameters | {
        "monotone_constraints": [evidence.DIRECTIONS.get(name, 0) for name in names]
    }
    data = lightgbm.Dataset(
        features,
        right,
        feature_name=names,
        categorical_feature=list(evidence.CATEGORICAL),
        params=parameters,
    )
    splits = [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in np.unique(folds)]
    stop = lightgbm.early_stopping(20, verbose=False)
    crossed: Any = lightgbm.cv(
        parameters, data, trees, splits, callbacks=[stop], return_cvbooster=True
    )["cvbooster"]
    best = crossed.best_iteration if crossed.best_iteration > 0 else trees
    estimates = np.empty(len(right))
    for booster, (_, rows) in zip(crossed.boosters, splits, strict=True):
        estimates[rows] = booster.predict(features[rows], num_iteration=best, num_threads=1)
    return lightgbm.train(parameters, data, best), estimates


class Decider:
    def __init__(self, boosters: Sequence[lightgbm.Booster], settings: LinkerSettings) -> None:
        self.boosters, self.settings = boosters, settings

    @classmethod
    def fit(
        cls,
        table: Table,
        right: NDArray[np.bool_],
        folds: NDArray[np.int64],
        settings: LinkerSettings,
        seed: int,
    ) -> tuple["Decider", Floats]:
        """Also gives the out-of-fold estimates."""
        if len(right) < _LEAST_ROWS or len(np.unique(folds)) < 2:
            raise InputError(
                "there is too little training data for the linker. Try --systems crf_ee."
            )
        parameters = {
            "objective": "binary",
            "num_leaves": settings.leaves,
            "learning_rate": settings.shrinkage,
            "min_data_in_leaf": min(20, len(right) // 20 + 1),
            "feature_fraction": 0.4,
            "lambda_l2": 5.0,
            "max_bin": 63,
            "seed": seed,
            "deterministic": True,
            "force_col_wise": True,
            "num_threads": 1,
            "verbosity": -1,
        }
        table = _masked(table, settings)
        first, estimates = _boost(
            table.features, list(GROUPS), right, folds, parameters, settings.trees
        )
        if "rivals" in settings.without:
            return cls([first], settings), estimates
        features, names = table.with_rivalry(estimates), [*GROUPS, *RIVALRY]
        second, estimates = _boost(features, names, right, folds, parameters, settings.trees)
        return cls([first, second], settings), estimates

    def save(self, directory: Path) -> None:
        for booster, name in zip(self.boosters, _FILES, strict=False):
            write_lines(directory / name, [booster.model_to_string()])

    @classmethod
    def load(cls, directory: Path, settings: LinkerSettings) -> "Decider":
        names = _FILES[: 1 if "rivals" in settings.without else 2]
        try:
            return cls(
                [lightgbm.Booster(model_str=read_text(directory / n)) for n in names], settings
            )
        except lightgbm.basic.LightGBMError as error:
            raise InputError(f"{directory / names[0]} is damaged: {error}") from None

    def estimate(self, table: Table) -> list[Floats]:
        """For each utterance, the probability of each candidate."""
        if not len(table.features):
            return table.split(np.zeros(0))
        table = _masked(table, self.settings)
        estimates = np.asarray(self.boosters[0].predict(table.features, num_threads=1))
        for booster in self.boosters[1:]:
            estimates = np.asarray(booster.predict(table.with_rivalry(estimates), num_threads=1))
        return table.split(estimates)
