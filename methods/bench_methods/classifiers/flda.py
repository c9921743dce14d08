"""Fisher's linear discriminant."""

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

import numpy as np
from scipy.linalg import blas, lapack

from bench_methods.arrays import Floats
from bench_methods.classifiers.base import BinaryClassifier
from bench_methods.parameters import check_number
from bench_methods.sample import Sample
from bench_methods.scaling import moments, rescale

Shrinkage: TypeAlias = float | Literal["auto"]

RIDGE = 1e-9
"""The least shrinkage: with none, collinear columns have no Cholesky factor."""


class FLDA(BinaryClassifier):
    """Project on w = S⁻¹(μ₁ - μ₀) and cut midway between the class means.

    S is the mean of the two class covariances, so the classes weigh the same whatever their sizes.
    `shrinkage` moves S towards its diagonal: 0 is the plain rule, which fails as the columns
    approach the cases in number; 1 ignores correlations; "auto" follows the table's shape.
    """

    def __init__(self, shrinkage: Shrinkage = "auto") -> None:
        self.shrinkage = shrinkage

    def _check_settings(self) -> None:
        check_number("shrinkage", self.shrinkage, 0, 1, auto=True)

    def _learn(self, sample: Sample) -> None:
        centre, spread = moments(sample.X, sample.counts)
        scatter = Scatter.of(sample.with_columns(rescale(sample.X, centre, spread)))
        self.shrinkage_ = shrinkage_for(self.shrinkage, *sample.X.shape)
        self.centre_, self.spread_ = centre, spread
        self.direction_ = scatter.direction(self.shrinkage_) / scatter.deviation
        self.cut_ = float(scatter.midpoint @ self.direction_)

    def _log_odds(self, X: Floats) -> Floats:
        return rescale(X, self.centre_, self.spread_) @ self.direction_ - self.cut_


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

    def direction(self, shrinkage: float) -> Floats:
        cases, columns = self.residuals.shape
        if columns <= cases:
            return lapack.dpotrs(_factor(self.residuals, shrinkage), self.difference, lower=1)[0]
        # Woodbury's identity swaps the matrix of columns for the smaller one of cases.
        factor = _factor(self.residuals.T, shrinkage)
        dual = lapack.dpotrs(factor, self.residuals @ self.difference, lower=1)[0]
        return (self.difference - (1 - shrinkage) * dual @ self.residuals) / shrinkage

    def nested_scores(self, X: Floats, shrinkage: float) -> Floats:
        """Column m - 1 holds the scores of X under the discriminant of the first m columns.

        The Cholesky factor of a leading block is the leading block of the factor, so that one
        factorisation, one triangular solve and a cumulative sum serve every m.
        """
        rows = np.vstack([self.difference, (X - self.midpoint) / self.deviation])
        factor = _factor(self.residuals, shrinkage)
        whitened = blas.dtrsm(1.0, factor, rows.T, lower=1, overwrite_b=1).T
        return np.cumsum(whitened[1:] * whitened[0], axis=1)


def _factor(residuals: Floats, shrinkage: float) -> Floats:
    """The lower Cholesky factor of (1 - shrinkage) RᵀR + shrinkage I."""
    matrix = blas.dsyrk(1 - shrinkage, residuals.T, lower=1)
    np.einsum("ii->i", matrix)[:] += shrinkage
    factor, failed = lapack.dpotrf(matrix, lower=1, overwrite_a=1, clean=0)
    if failed:
        raise ValueError("the covariance is singular: raise shrinkage")
    return factor
