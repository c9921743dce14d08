"""Curves of a result's predictions, averaged over its test parts as its AUC is."""

from collections.abc import Iterator

import numpy as np

from bench.evaluation.result import Result
from bench_methods.arrays import Floats, Integers

_GRID = (np.arange(500) + 0.5) / 500


def roc(result: Result) -> tuple[Floats, Floats]:
    """False-positive rates, and the mean sensitivity at each. The area is the mean AUC."""
    curves = [
        np.interp(_GRID, false / false[-1], true / true[-1]) for false, true in _counts(result)
    ]
    mean = np.mean(curves, axis=0)
    return np.r_[0, 0, _GRID, 1, 1], np.r_[0, mean[0], mean, mean[-1], 1]


def _counts(result: Result) -> Iterator[tuple[Integers, Integers]]:
    """In each test part with both classes, false and true positives as the threshold falls."""
    predictions = result.predictions
    starts = [] if result.protocol.pooled else np.flatnonzero(np.diff(predictions.split)) + 1
    labels = result.cases.y[predictions.case]
    for y, scores in zip(
        np.split(labels, starts), np.split(predictions.score, starts), strict=True
    ):
        if 0 < y.sum() < len(y):
            order = np.argsort(-scores)
            called = np.flatnonzero(np.diff(scores[order], prepend=np.inf, append=-np.inf))
            true = np.cumsum(np.append(0, y[order]))[called]
            yield called - true, true
