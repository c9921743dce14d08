"""The AUC that a classifier reaches on a subset of columns, over grouped inner folds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import njit
from sklearn.base import clone
from sklearn.utils import gen_batches

from bench_methods.arrays import Floats, Integers, Mask
from bench_methods.classifiers.flda import FLDA, Scatter, shrinkage_for
from bench_methods.sample import Sample

BATCH = 50
"""Subsets whose columns share one correlation matrix."""


class FoldFitness:
    """Share of the pairs of a positive and a negative case, within a fold, that are in order.

    `penalty` is taken off for each column, so that of two equal subsets the smaller wins.
    """

    def __init__(self, sample: Sample, classifier: Any, penalty: float) -> None:
        self.penalty = penalty
        kind = _DiscriminantFold if type(classifier) is FLDA else _Fold
        self.folds = [kind(sample[a], sample[b], classifier) for a, b in sample.folds()]
        self.pairs = sum(fold.pairs for fold in self.folds)

    def __call__(self, subsets: Sequence[Integers]) -> Floats:
        sizes = np.array([len(subset) for subset in subsets])
        ordered = np.zeros(len(subsets))
        for batch in gen_batches(len(subsets), BATCH):
            columns, places = np.unique(np.concatenate(subsets[batch]), return_inverse=True)
            masks = np.zeros((len(sizes[batch]), len(columns)), dtype=bool)
            masks[np.repeat(np.arange(len(masks)), sizes[batch]), places] = True
            for fold in self.folds:
                scores = fold.scores(columns, masks)
                _count_ordered(scores, fold.test.counts, fold.negatives, ordered[batch])
        return ordered / max(self.pairs, 1) - self.penalty * sizes


class _Fold:
    def __init__(self, train: Sample, test: Sample, classifier: Any) -> None:
        self.train, self.classifier = train, classifier
        self.test, self.negatives = test[test.y.argsort()], int(np.count_nonzero(~test.y))
        self.pairs = test.counts[test.y].sum() * test.counts[~test.y].sum()

    def scores(self, columns: Integers, masks: Mask) -> Floats:
        """A row of test scores for each mask over `columns`."""
        train = self.train[self.train.rows]
        scores = []
        for mask in masks:
            model = clone(self.classifier).fit(train.X[:, columns[mask]], train.y.astype(int))
            X = self.test.X[:, columns[mask]]
            decides = hasattr(model, "decision_function")
            scores.append(model.decision_function(X) if decides else model.predict_proba(X)[:, 1])
        return np.array(scores, dtype=np.float64)


class _DiscriminantFold(_Fold):
    """Fisher's discriminant of a subset needs only its block of the correlation matrix."""

    def __init__(self, train: Sample, test: Sample, classifier: FLDA) -> None:
        super().__init__(train, test, classifier)
        scatter = Scatter.of(train)
        self.difference, self.residuals = scatter.difference, scatter.residuals.T.copy()
        self.placed = scatter.place(self.test.X).T.copy()
        sizes = range(train.X.shape[1] + 1)
        cases = len(train.y)
        self.shrinkages = np.array([shrinkage_for(classifier.shrinkage, cases, m) for m in sizes])

    def scores(self, columns: Integers, masks: Mask) -> Floats:
        residuals = self.residuals[columns]
        correlation = residuals @ residuals.T
        directions = _directions(correlation, self.difference[columns], masks, self.shrinkages)
        return directions @ self.placed[columns]


@njit(cache=True, error_model="numpy")
def _directions(correlation: Floats, difference: Floats, masks: Mask, shrinkages: Floats) -> Floats:
    """Each mask's discriminant, by Gaussian elimination; 0 for the columns that it leaves out."""
    directions = np.zeros(masks.shape)
    chosen = np.zeros(masks.shape[1], dtype=np.uint64)
    system = np.empty((masks.shape[1], masks.shape[1] + 1))
    for subset in range(len(masks)):
        size = 0
        for column in range(masks.shape[1]):
            if masks[subset, column]:
                chosen[size] = column
                size += 1
        # Row i is the target, then the lower triangle's entries up to the diagonal.
        for i in range(size):
            system[i, 0] = difference[chosen[i]]
            for j in range(i + 1):
                system[i, j + 1] = (1 - shrinkages[size]) * correlation[chosen[i], chosen[j]]
            system[i, i + 1] += shrinkages[size]
        for pivot in range(size - 1, 0, -1):
            for i in range(pivot):
                multiple = system[pivot, i + 1] / system[pivot, pivot + 1]
                for j in range(i + 2):
                    system[i, j] -= multiple * system[pivot, j]
        for i in range(size):
            rest = system[i, 0]
            for j in range(i):
                rest -= system[i, j + 1] * directions[subset, chosen[j]]
            directions[subset, chosen[i]] = rest / system[i, i + 1]
    return directions


@njit(cache=True, fastmath=True)
def _count_ordered(scores: Floats, counts: Floats, negatives: int, out: Floats) -> None:
    """Add each row's ordered pairs to `out`, a tie being half. The negative cases come first."""
    for row in range(len(scores)):
        for positive in range(negatives, len(counts)):
            score, wins = scores[row, positive], 0.0
            for negative in range(negatives):
                other = scores[row, negative]
                wins += counts[negative] * (
                    1.0 if other < score else 0.5 if other == score else 0.0
                )
            out[row] += counts[positive] * wins
