"""Measuring and correcting the calibration of confidences."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

_BINS = 10
# How many examples' worth of belief there is that the confidences are already right.
_PRIOR = 10.0
# A slope above 0 keeps the order of the confidences.
_LEAST_SLOPE = 0.1


def calibration_error(confidences: ArrayLike, right: ArrayLike) -> float:
    """Return the mean gap between confidence and precision, over ten equal bins."""
    predicted = np.asarray(confidences, np.float64)
    bins = np.minimum(predicted * _BINS, _BINS - 1).astype(np.int64)
    gaps = np.bincount(bins, predicted - np.asarray(right, np.float64), _BINS)
    return float(np.abs(gaps).sum() / max(1, len(predicted)))


def log_odds(probabilities: ArrayLike) -> NDArray[np.float64]:
    clipped = np.clip(np.asarray(probabilities, np.float64), 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


def expit(odds: ArrayLike) -> NDArray[np.float64]:
    return 0.5 + 0.5 * np.tanh(np.asarray(odds, np.float64) / 2)


def rescale(probabilities: ArrayLike, slope: float, bias: float) -> NDArray[np.float64]:
    return expit(slope * log_odds(probabilities) + bias)


def fit_scale(probabilities: ArrayLike, right: ArrayLike) -> tuple[float, float]:
    """Fit the slope and bias for `rescale` (Platt scaling), by damped Newton steps."""
    odds = log_odds(probabilities)
    inputs = np.column_stack([odds, np.ones_like(odds)])
    weights = np.array([1.0, 0.0])
    for _ in range(50):
        predicted = rescale(probabilities, *weights)
        gradient = inputs.T @ (predicted - np.asarray(right)) + _PRIOR * (weights - [1, 0])
        curvature = inputs.T * (predicted * (1 - predicted)) @ inputs + _PRIOR * np.eye(2)
        step = np.clip(np.linalg.solve(curvature, gradient), -0.1, 0.1)
        if weights[0] - step[0] < _LEAST_SLOPE:
            step[:] = weights[0] - _LEAST_SLOPE, np.clip(gradient[1] / curvature[1, 1], -0.1, 0.1)
        weights -= step
    return float(weights[0]), float(weights[1])
