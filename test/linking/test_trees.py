import lightgbm
import numpy as np
import pytest

from slu.errors import InputError
from slu.linking.trees import Trees

NAMES = ["label", "a", "b", "c"]


def rows(rng, unknown):
    """A category, and numbers of which the first `unknown` are sometimes missing."""
    found = np.column_stack([rng.integers(9 + unknown, size=900), rng.normal(size=(900, 3))])
    found[:, :unknown][rng.random((900, unknown)) < 0.2] = np.nan
    return found


@pytest.fixture(params=range(3))
def booster(request):
    rng = np.random.default_rng(request.param)
    seen = rows(rng, request.param)
    right = np.nan_to_num(seen[:, 0] % 3 + seen[:, 1] * seen[:, 2], nan=1) + seen[:, 3] > 1
    options = {"objective": "binary", "verbosity": -1, "min_data_per_group": 5, "num_threads": 1}
    return lightgbm.train(options, lightgbm.Dataset(seen, right, categorical_feature=[0]), 20)


def test_estimates_equal_lightgbms(booster, tmp_path):
    Trees.of(booster.dump_model()).save(tmp_path, NAMES)
    trees, unseen = Trees.load(tmp_path, NAMES), rows(np.random.default_rng(9), 4)
    assert trees.sets.any()
    assert trees.estimate(unseen) == pytest.approx(booster.predict(unseen), abs=1e-12)


def test_features_are_found_by_name(booster, tmp_path):
    Trees.of(booster.dump_model()).save(tmp_path, NAMES)
    unseen = rows(np.random.default_rng(9), 4)
    wider = np.column_stack([np.ones(len(unseen)), unseen[:, ::-1]])
    trees = Trees.load(tmp_path, ["added", *NAMES[::-1]])
    assert trees.estimate(wider) == pytest.approx(booster.predict(unseen), abs=1e-12)
    with pytest.raises(InputError, match="needs the feature 'c'"):
        Trees.load(tmp_path, NAMES[:3])


@pytest.mark.parametrize(("column", "value"), [(0, 4), (1, 0), (3, 10_000)])
def test_trees_that_would_leave_their_arrays_or_never_end_are_refused(
    booster, tmp_path, column, value
):
    trees = Trees.of(booster.dump_model())
    trees.nodes[5, column] = value
    trees.save(tmp_path, NAMES)
    with pytest.raises(InputError, match="damaged"):
        Trees.load(tmp_path, NAMES)
