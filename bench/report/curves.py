"""Curves of a result's scores, averaged over its test parts as its AUC is."""

from collections.abc import Iterator

import numpy as np

from bench.evaluation.result import Result
from bench_methods.arrays import Floats, Integers

_GRID = (np.arange(500) + 0.5) / 500


def roc(result: Result) -> tuple[Floats, Floats]:
    """False-positive rates, and the mean sensitivity at each. The area is the mean AUC."""
    mean = _mean(
        [np.interp(_GRID, false / false[-1], true / true[-1]) for false, true in _counts(result)]
    )
    return np.r_[0, 0, _GRID, 1, 1], np.r_[0, mean[0], mean, mean[-1], 1]


def precision_recall(result: Result) -> tuple[Floats, Floats]:
    """Recalls, and the mean precision where each is first reached. Its mean is the mean AP."""
    curves = []
    for false, true in _counts(result):
        reached = np.searchsorted(true, _GRID * true[-1])
        curves.append(true[reached] / (true + false)[reached])
    return _GRID, _mean(curves)


def _mean(curves: list[Floats]) -> Floats:
    return np.mean(curves, axis=0) if curves else np.full_like(_GRID, np.nan)


def _counts(result: Result) -> Iterator[tuple[Integers, Integers]]:
    """In each test part with both classes, false and true positives as the threshold falls."""
    predictions = result.predictions
    starts = np.flatnonzero(np.diff(predictions.split) * (not result.protocol.pooled)) + 1
    labels = np.split(result.cases.y[predictions.case], starts)
    for y, scores in zip(labels, np.split(predictions.score, starts), strict=True):
        if 0 < y.sum() < len(y):
            order = np.argsort(-scores)
            ranked = scores[order]
            called = np.flatnonzero(np.concatenate([[True], ranked[1:] != ranked[:-1], [True]]))
            true = np.concatenate([[0], np.cumsum(y[order])])[called]
            yield called - true, true
