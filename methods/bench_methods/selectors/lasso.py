"""Ranking by the lasso's path."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from bench_methods.arrays import Integers
from bench_methods.sample import Sample
from bench_methods.selectors.ranking import ColumnRanking
from bench_methods.selectors.ttest import welch


class Lasso(ColumnRanking):
    """Rank columns by when they first enter the lasso's regression of the class, as its penalty
    falls (Tibshirani, 1996). Columns are standardised, and both classes weigh the same. Those that
    never enter follow in order of their t statistic."""

    def _order(self, sample: Sample, size: int) -> Integers:
        from sklearn.linear_model import lars_path  # slow to import, and needed by no other

        sample = sample.standardised()
        root = np.sqrt(len(sample.y) * sample.weights)
        X = (sample.X - sample.weights @ sample.X) * root[:, None]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            # It warns of each collinear column that it passes over. A step may also drop a column.
            path = lars_path(X, (sample.y - 0.5) * root, method="lasso", max_iter=2 * size)[2]
        active = path != 0
        entry = np.where(active.any(axis=1), active.argmax(axis=1), path.shape[1])
        return np.lexsort([-welch(sample), entry])
