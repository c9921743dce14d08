"""Nearest neighbours, with a score that has no ties."""

from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.utils import gen_batches

from bench_methods.arrays import Floats
from bench_methods.classifiers.base import BinaryClassifier
from bench_methods.parameters import check_choice, check_count
from bench_methods.sample import Sample
from bench_methods.scaling import rescale

METRICS = {"euclidean": "euclidean", "manhattan": "cityblock"}


class KNN(BinaryClassifier):
    """A vote of the nearest distinct training rows, in which both classes weigh the same.

    scikit-learn's classifier fails with more neighbours than cases, fills its neighbourhood with
    the bootstrap copies of a few, and gives most cases the same score. Here "auto" takes the square
    root of the number of distinct rows, all rows as near as the last neighbour vote too, and half a
    vote more is shared by the distances to the nearest case of each class, which breaks ties.
    Distances are taken on the columns as they come, so scale them first.
    """

    def __init__(self, n_neighbors: int | Literal["auto"] = "auto", metric: str = "euclidean"):
        self.n_neighbors = n_neighbors
        self.metric = metric

    def _check_settings(self) -> None:
        check_count("n_neighbors", self.n_neighbors, auto=True)
        check_choice("metric", self.metric, METRICS)

    def _learn(self, sample: Sample) -> None:
        cases = len(sample.y)
        wanted = round(cases**0.5) if self.n_neighbors == "auto" else self.n_neighbors
        # If every case voted, the vote would be the same everywhere.
        self.n_neighbors_ = min(wanted, cases - 1)
        self.unit_ = float(np.abs(sample.X).max()) or 1.0
        self.cases_, self.positive_ = sample.X / self.unit_, sample.y
        self.votes_ = np.array([~sample.y, sample.y]).T * (cases * sample.weights)[:, None]

    def _log_odds(self, X: Floats) -> Floats:
        return np.concatenate([self._vote(X[batch]) for batch in gen_batches(len(X), 512)])

    def _vote(self, X: Floats) -> Floats:
        distances = cdist(rescale(X, 0.0, self.unit_), self.cases_, METRICS[self.metric])
        last = self.n_neighbors_ - 1
        votes = (distances <= np.partition(distances, last)[:, [last]]) @ self.votes_
        nearest = [distances[:, rows].min(axis=1) for rows in (self.positive_, ~self.positive_)]
        remoteness = np.transpose(nearest) + 1e-12
        votes += 0.5 * remoteness / remoteness.sum(axis=1, keepdims=True)
        return np.log(votes[:, 1] / votes[:, 0])
