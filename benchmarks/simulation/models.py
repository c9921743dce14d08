"""FLDA and KNN fitted on all splits at once, without the cost of an estimator for each.

A test holds their Results equal to those of `bench.evaluate` on the product's estimators.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numba import njit
from scipy.spatial.distance import cdist

from bench.evaluation.cases import Cases, Sample
from bench.evaluation.family import Fit
from bench.evaluation.plan import Plan
from bench.evaluation.protocols import Protocol
from bench.evaluation.result import Result
from bench_methods.arrays import Floats, Integers


@dataclass(frozen=True)
class Model:
    """KNN on all its columns, or FLDA on the `k` that a t-test ranks first."""

    knn: bool = False
    k: int = 5

    def scores(
        self, X: Floats, y: Integers, counts: Floats, tested: Floats, fit: Integers, row: Integers
    ) -> Floats:
        """Score `tested[row[i]]` by the fit in which case j counts `counts[fit[i], j]` times."""
        if self.knn:
            distances = cdist(tested, X) / np.abs(X).max()
            return _knn(distances, distances.argsort(axis=1), y, counts, fit, row)
        columns = _best_columns(X, y, counts, self.k)
        return _flda(X, y, counts, columns, tested, fit, row)

    def on_new_patients(self, X: Floats, y: Integers, train: Integers, new: Floats) -> Floats:
        counts, row = np.bincount(train, minlength=len(y))[None].astype(float), np.arange(len(new))
        return self.scores(X, y, counts, new, np.zeros_like(row), row)


@dataclass(frozen=True)
class Batch:
    """A protocol's splits as arrays, and a Result that lacks only its scores."""

    blank: Result
    counts: Floats
    fit: Integers
    row: Integers

    @classmethod
    def of(cls, cases: Cases, protocol: Protocol) -> Self:
        plan = Plan(cases, protocol)
        sizes = [len(split.test) for split in plan.splits]
        fits = [Fit(scores=np.zeros(size), decisions=np.zeros(size, bool)) for size in sizes]
        return cls(
            plan.result(Sample(cases, np.empty((len(cases), 0)), ()), fits),
            np.array([np.bincount(s.train, minlength=len(cases)) for s in plan.splits], float),
            np.repeat(np.arange(len(sizes)), sizes),
            np.concatenate([split.test for split in plan.splits]),
        )

    def evaluate(self, model: Model, X: Floats) -> Result:
        scores = model.scores(X, self.blank.cases.y, self.counts, X, self.fit, self.row)
        tested, apparent = np.split(scores, [len(self.blank.predictions.score)])
        return replace(
            self.blank,
            predictions=replace(self.blank.predictions, score=tested, decision=tested > 0),
            apparent_score=apparent,
            apparent_decision=apparent > 0,
        )


def _best_columns(X: Floats, y: Integers, counts: Floats, k: int) -> Integers:
    if k >= X.shape[1]:
        return np.tile(np.arange(X.shape[1]), (len(counts), 1))
    difference, error = np.zeros((2, len(counts), X.shape[1]))
    for label, sign in ((0, -1), (1, 1)):
        rows, weights = X[y == label], counts[:, y == label]
        size = weights.sum(axis=1, keepdims=True)
        mean = weights @ rows / size
        difference += sign * mean
        error += (weights @ rows**2 / size - mean**2) / (size - 1)
    return np.argsort(-(difference**2) / np.maximum(error, 1e-18))[:, :k].copy()


@njit(cache=True, fastmath=True)
def _flda(
    X: Floats,
    y: Integers,
    counts: Floats,
    columns: Integers,
    tested: Floats,
    fit: Integers,
    row: Integers,
) -> Floats:
    k = columns.shape[1]
    directions, cuts, x = np.empty(columns.shape), np.empty(len(counts)), np.empty(k)
    for f in range(len(counts)):
        means, sizes, scatter = np.zeros((2, k)), np.zeros(2), np.zeros((k, k))
        drawn = np.flatnonzero(counts[f])
        for i in drawn:
            sizes[y[i]] += counts[f, i]
            for a in range(k):
                means[y[i], a] += counts[f, i] * X[i, columns[f, a]]
        means /= sizes.reshape(2, 1)
        for i in drawn:
            weight = counts[f, i] / (2 * sizes[y[i]])
            for a in range(k):
                x[a] = X[i, columns[f, a]] - means[y[i], a]
                for b in range(a + 1):
                    scatter[a, b] += weight * x[a] * x[b]
        for a in range(k):
            scatter[a, a] += 1e-12
            for b in range(a):
                scatter[a, b] = scatter[b, a] = scatter[a, b] * len(drawn) / (k + len(drawn))
        directions[f] = np.linalg.solve(scatter, means[1] - means[0])
        cuts[f] = np.sum(directions[f] * (means[0] + means[1])) / 2
    scores = -cuts[fit]
    for t in range(len(fit)):
        for a in range(k):
            scores[t] += directions[fit[t], a] * tested[row[t], columns[fit[t], a]]
    return scores


@njit(cache=True)
def _knn(
    distances: Floats, order: Integers, y: Integers, counts: Floats, fit: Integers, row: Integers
) -> Floats:
    distinct, positives = (counts > 0).sum(axis=1), (counts * y).sum(axis=1)
    sizes = np.stack((counts.sum(axis=1) - positives, positives), axis=1)
    scores, votes, nearest = np.empty(len(fit)), np.empty(2), np.empty(2)
    for i in range(len(fit)):
        f, wanted, last = fit[i], int(distinct[fit[i]] ** 0.5 + 0.5), 0.0
        votes[:], nearest[:] = 0, 0
        for j in order[row[i]]:
            if counts[f, j] == 0:
                continue
            distance = distances[row[i], j]
            if nearest[y[j]] == 0:
                nearest[y[j]] = distance + 1e-12
            if wanted > 0 or distance == last:
                votes[y[j]] += counts[f, j] * distinct[f] / (2 * sizes[f, y[j]])
                wanted, last = wanted - 1, distance
            elif nearest[0] > 0 and nearest[1] > 0:
                break
        tie_break = 0.5 * nearest[0] / (nearest[0] + nearest[1])
        scores[i] = np.log((votes[1] + tie_break) / (votes[0] + 0.5 - tie_break))
    return scores
