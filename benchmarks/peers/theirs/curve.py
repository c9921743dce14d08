"""The .632+ error of the first m columns, by a loop over scikit-learn's discriminant."""

from functools import partial

import numpy as np

from benchmarks.peers.clock import once
from benchmarks.peers.theirs import Array, Outputs
from benchmarks.peers.theirs.discriminant import discriminant


def errors(X: Array, y: Array, samples: Array, sizes: Array) -> Outputs:
    _error(X[:, :2], y, samples)  # warms up
    timed = [once(partial(_error, X[:, :size].copy(), y, samples)) for size in sizes]
    seconds, values = np.transpose(timed)
    return {"seconds_a_fit": seconds / (len(samples) + 1), "errors": values}


def _error(X: Array, y: Array, samples: Array) -> float:
    wrong, tested = np.zeros((2, len(y)))
    for rows in samples:
        out = np.bincount(rows, minlength=len(y)) == 0
        wrong[out] += discriminant().fit(X[rows], y[rows]).predict(X[out]) != y[out]
        tested += out
    calls = discriminant().fit(X, y).predict(X)
    apparent = np.mean(calls != y)
    chance = y.mean() + calls.mean() - 2 * y.mean() * calls.mean()
    out_of_bag = min(np.mean(wrong[tested > 0] / tested[tested > 0]), chance)
    overfitting = (out_of_bag - apparent) / (chance - apparent) if out_of_bag > apparent else 0
    weight = 0.632 / (1 - 0.368 * overfitting)
    return (1 - weight) * apparent + weight * out_of_bag
