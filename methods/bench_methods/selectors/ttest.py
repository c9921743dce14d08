"""Ranking by Welch's t statistic."""

import numpy as np

from bench_methods.arrays import Floats, Integers
from bench_methods.sample import Sample
from bench_methods.selectors.ranking import ColumnRanking


class TTest(ColumnRanking):
    """Rank columns by |t| = |μ₁ - μ₀| / √(s₁²/n₁ + s₀²/n₀), each on its own."""

    def _order(self, sample: Sample, size: int) -> Integers:
        return np.argsort(-welch(sample.standardised()), kind="stable")


def welch(sample: Sample) -> Floats:
    """|t| of each standardised column; -1 for a constant one, which so comes last."""
    means = sample.class_means
    variances = sample.with_columns(sample.X**2).class_means - means**2
    freedom = np.maximum(np.bincount(sample.y, sample.counts) - 1, 1)
    error = np.sqrt(np.maximum((1 / freedom) @ variances, 1e-18))
    return np.where(means.any(axis=0) | variances.any(axis=0), abs(means[1] - means[0]) / error, -1)
