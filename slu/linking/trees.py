"""Boosted trees as arrays. Parsing with them neither imports LightGBM nor lets it read a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from slu.arrays import damaged, read_arrays, write_arrays
from slu.errors import InputError
from slu.files import read_json, write_json
from slu.kernels import kernel
from slu.schema import convert
from slu.scoring.calibration import expit

type Floats = NDArray[np.float64]

_FILE, _FEATURES = "trees.safetensors", "trees.json"
# The columns of `Trees.nodes`.
_FEATURE, _RIGHT, _UNKNOWN_GOES_LEFT, _CATEGORIES = range(4)


def write_features(directory: Path, features: Sequence[str]) -> None:
    write_json(directory / _FEATURES, list(features))


def read_features(directory: Path) -> list[str]:
    return convert(read_json(directory / _FEATURES), list[str], directory / _FEATURES)


class Trees(NamedTuple):
    """Trees in preorder. A leaf has no feature, and its right link is the next tree's root.

    `values` are thresholds, or at leaves log odds. A row of `sets` marks the leftward categories.
    """

    nodes: NDArray[np.int32]
    values: Floats
    sets: NDArray[np.bool_]

    @classmethod
    def of(cls, dumped: dict[str, Any]) -> "Trees":
        """Convert the result of LightGBM's `dump_model`."""
        nodes: list[list[int]] = []
        values, listed = [], list[list[int]]()

        def add(node: dict[str, Any]) -> None:
            nodes.append(own := [node.get("split_feature", -1), -1, 0, -1])
            if own[_FEATURE] < 0:
                values.append(node["leaf_value"])
                return
            if node["decision_type"] == "==":
                values.append(0)
                own[_CATEGORIES] = len(listed)
                listed.append(list(map(int, node["threshold"].split("||"))))
            else:
                values.append(node["threshold"])
                # Where training had no unknown value, one counts as zero.
                is_seen = node["missing_type"] == "NaN"
                own[_UNKNOWN_GOES_LEFT] = node["default_left"] if is_seen else values[-1] >= 0
            add(node["left_child"])
            own[_RIGHT] = len(nodes)
            add(node["right_child"])

        for tree in dumped["tree_info"]:
            root = len(nodes)
            add(tree["tree_structure"])
            for node in nodes[root:]:
                node[_RIGHT] = len(nodes) if node[_FEATURE] < 0 else node[_RIGHT]
        sets = np.zeros((len(listed), 1 + max(map(max, listed), default=0)), np.bool_)
        for row, categories in enumerate(listed):
            sets[row, categories] = True
        return cls(np.array(nodes, np.int32), np.array(values, np.float64), sets)

    def save(self, directory: Path, features: Sequence[str]) -> None:
        """Write the trees, with the names of the columns that they were trained on."""
        write_arrays(directory / _FILE, self._asdict())
        write_features(directory, features)

    @classmethod
    def load(cls, directory: Path, features: Sequence[str]) -> "Trees":
        """Read the trees, for a table whose columns are `features`, in any order and with more."""
        stored = read_features(directory)
        kinds = {"nodes": (np.int32, 2), "values": (np.float64, 1), "sets": (np.bool_, 2)}
        nodes, values, sets = trees = cls(**read_arrays(directory / _FILE, kinds))
        # The kernel checks no index.
        if nodes.shape != (len(values), 4) or not np.all(
            (nodes[:, _FEATURE] < len(stored))
            & (nodes[:, _RIGHT] > np.arange(len(nodes)))
            & (nodes[:, _CATEGORIES] < len(sets))
        ):
            raise damaged(directory / _FILE)
        splits = nodes[:, _FEATURE] >= 0
        used = [stored[column] for column in nodes[splits, _FEATURE].tolist()]
        columns = {name: column for column, name in enumerate(features)}
        if unknown := sorted(set(used) - columns.keys()):
            raise InputError(
                f"{directory} needs the feature '{unknown[0]}', which this slu lacks. Upgrade slu."
            )
        renumbered = nodes.copy()
        renumbered[splits, _FEATURE] = [columns[name] for name in used]
        return trees._replace(nodes=renumbered)

    def estimate(self, features: Floats, prior: Floats | float = 0.0) -> Floats:
        """Return the probability of each row, whose log odds start at `prior`."""
        return expit(prior + _log_odds(*self, features))


@kernel
def _log_odds(
    nodes: NDArray[np.int32], values: Floats, sets: NDArray[np.bool_], features: Floats
) -> Floats:
    found = np.zeros(len(features))
    for row in range(len(features)):
        node = 0
        while node < len(nodes):
            feature, listed = nodes[node, _FEATURE], nodes[node, _CATEGORIES]
            value, goes_left = features[row, max(feature, 0)], False
            if feature < 0:
                found[row] += values[node]
            elif np.isnan(value):
                goes_left = nodes[node, _UNKNOWN_GOES_LEFT] > 0
            elif listed < 0:
                goes_left = value <= values[node]
            elif value >= 0 and value < sets.shape[1]:
                goes_left = sets[listed, int(value)]
            node = node + 1 if goes_left else nodes[node, _RIGHT]
    return found
