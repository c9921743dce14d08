"""Fisher's linear discriminant."""

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

import numpy as np
from scipy.linalg import blas

from bench_methods.arrays import Floats
from bench_methods.classifiers.base import StandardisingClassifier
from bench_methods.classifiers.ridge import ridge_factor, ridge_solve
from bench_methods.parameters import check_number
from bench_methods.sample import Sample

Shrinkage: TypeAlias = float | Literal["auto"]

RIDGE = 1e-9
"""The least shrinkage: with none, collinear columns have no Cholesky factor."""


class FLDA(StandardisingClassifier):
    """Project on w = S⁻¹(μ₁ - μ₀) and cut midway between the class means.

    S is the mean of the two class covariances, so the classes weigh the same whatever their sizes.
    `shrinkage` moves S towards its diagonal: 0 is the plain rule, which fails as the columns
    approach the cases in number; 1 ignores correlations; "auto" takes
    columns / (columns + distinct cases).
    """

    def __init__(self, shrinkage: Shrinkage = "auto") -> None:
        self.shrinkage = shrinkage

    def _check_settings(self) -> None:
        check_number("shrinkage", self.shrinkage, 0, 1, auto=True)

    def _learn(self, sample: Sample) -> None:
        scatter = Scatter.of(sample)
        self.shrinkage_ = shrinkage_for(self.shrinkage, *sample.X.shape)
        self.direction_ = scatter.direction(self.shrinkage_) / scatter.deviation
        self.cut_ = float(scatter.midpoint @ self.direction_)

    def _log_odds(self, X: Floats) -> Floats:
        return X @ self.direction_ - self.cut_


def shrinkage_for(shrinkage: Shrinkage, cases: int, columns: int) -> float:
    return columns / (columns + cases) if shrinkage == "auto" else max(shrinkage, RIDGE)


@dataclass(frozen=True)
class Scatter:
    """Two classes in units of each column's deviation within them."""

    midpoint: Floats
    deviation: Floats
    difference: Floats
    residuals: Floats
    """Weighted so that `residuals.T @ residuals` is the correlation within the classes."""

    @classmethod
    def of(cls, sample: Sample) -> Self:
        """The sample's columns must be of about unit size, as standardised ones are."""
        means = sample.class_means
        difference = means[1] - means[0]
        residuals = means[sample.y.astype(np.intp)]
        np.subtract(sample.X, residuals, out=residuals)
        residuals *= np.sqrt(sample.weights)[:, None]
        # A column that separates the classes perfectly has no variance within them.
        variance = np.maximum(np.einsum("ij,ij->j", residuals, residuals), 1e-6 * difference**2)
        deviation = np.where(variance > 1e-24, np.sqrt(variance), np.inf)
        residuals /= deviation
        return cls(means.mean(axis=0), deviation, difference / deviation, residuals)

    def place(self, X: Floats) -> Floats:
        """X in these units, measured from the midpoint."""
        placed = X - self.midpoint
        placed /= self.deviation
        return placed

    def direction(self, shrinkage: float) -> Floats:
        return ridge_solve(self.residuals, 1 - shrinkage, shrinkage, self.difference)

    def nested_scores(self, X: Floats, shrinkage: float) -> Floats:
        """Column m - 1 holds the scores of X under the discriminant of the first m columns.

        The Cholesky factor of a leading block is the leading block of the factor, so that one
        factorisation, one triangular solve and a cumulative sum serve every m.
        """
        factor = ridge_factor(self.residuals, 1 - shrinkage, shrinkage)
        terms = blas.dtrsm(1.0, factor, self.place(X).T, lower=1, overwrite_b=1).T
        terms *= blas.dtrsv(factor, self.difference, lower=1)
        return np.cumsum(terms, axis=1, out=terms)
