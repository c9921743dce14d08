"""One Gaussian mixture per class."""

from typing import TypeAlias

import numpy as np
from scipy.linalg import blas, lapack
from scipy.spatial.distance import cdist
from sklearn.cluster import kmeans_plusplus

from bench_methods.arrays import Floats
from bench_methods.classifiers.base import StandardisingClassifier
from bench_methods.classifiers.flda import Scatter, shrinkage_for
from bench_methods.parameters import check_count, check_number
from bench_methods.sample import Sample

Mixture: TypeAlias = tuple[Floats, Floats, Floats]
"""Each component's share, mean, and the lower Cholesky factor of its covariance."""

TOLERANCE = 1e-3
"""Expectation-maximisation ends when the log likelihood of a case changes by less."""


class GMM(StandardisingClassifier):
    """Score a case by the log ratio of its densities under the two classes' mixtures.

    A component of a small cohort has fewer cases than its covariance has entries, and would
    collapse on a case and its bootstrap copies. So each is fitted as if it also held
    `prior` x columns cases spread like the pooled classes, and a tenth as many at its class's mean.
    As `prior` grows the rule becomes Fisher's discriminant.
    """

    def __init__(
        self,
        n_components: int = 3,
        *,
        prior: float = 10.0,
        max_iter: int = 30,
        random_state: int | None = 0,
    ) -> None:
        self.n_components = n_components
        self.prior = prior
        self.max_iter = max_iter
        self.random_state = random_state

    def _check_settings(self) -> None:
        check_count("n_components", self.n_components)
        check_number("prior", self.prior, 1e-3)
        check_count("max_iter", self.max_iter)

    def _learn(self, sample: Sample) -> None:
        cases, columns = sample.X.shape
        scatter = Scatter.of(sample)
        # Beyond the span of the cases all components are alike, so a wide table can drop the rest.
        wide = columns > cases
        basis = np.linalg.qr(scatter.place(sample.X).T)[0] if wide else np.eye(columns)
        self.projection_ = basis / scatter.deviation[:, None]
        residuals, shrinkage = scatter.residuals @ basis, shrinkage_for("auto", cases, columns)
        pooled = (1 - shrinkage) * residuals.T @ residuals + shrinkage * np.eye(basis.shape[1])
        sample = sample.with_columns(sample.X @ self.projection_)
        fits = [self._fit_class(sample[rows], pooled) for rows in (~sample.y, sample.y)]
        self.mixtures_ = tuple(mixture for mixture, _ in fits)
        self.n_iter_ = max(steps for _, steps in fits)

    def _fit_class(self, cases: Sample, pooled: Floats) -> tuple[Mixture, int]:
        X, counts = cases.X, cases.counts / cases.counts.mean()
        components = min(self.n_components, len(X))
        seeds, _ = kmeans_plusplus(
            X, components, sample_weight=counts, random_state=self.random_state
        )
        membership = np.eye(components)[:, cdist(seeds, X).argmin(axis=0)]
        likelihoods = [-np.inf]
        for _ in range(self.max_iter):
            mixture = _maximise(X, membership * counts, pooled, self.prior * self.n_features_in_)
            joint = _log_joint(X, mixture)
            density = np.logaddexp.reduce(joint)
            membership = np.exp(joint - density)
            likelihoods.append(counts @ density / len(X))
            if abs(likelihoods[-1] - likelihoods[-2]) < TOLERANCE:
                break
        return mixture, len(likelihoods) - 1

    def _log_odds(self, X: Floats) -> Floats:
        projected = X @ self.projection_
        negative, positive = (np.logaddexp.reduce(_log_joint(projected, m)) for m in self.mixtures_)
        return positive - negative


def _maximise(X: Floats, membership: Floats, pooled: Floats, prior: float) -> Mixture:
    sizes = membership.sum(axis=1)
    centre = membership.sum(axis=0) @ X / sizes.sum()
    means = (membership @ X + prior / 10 * centre) / (sizes + prior / 10)[:, None]
    factors = []
    for weights, size, mean in zip(membership, sizes, means, strict=True):
        residuals = (X - mean) * np.sqrt(weights)[:, None]
        covariance = (residuals.T @ residuals + prior * pooled) / (size + prior)
        factors.append(lapack.dpotrf(covariance, lower=1)[0])
    return (sizes + 1) / (sizes + 1).sum(), means, np.array(factors)


def _log_joint(X: Floats, mixture: Mixture) -> Floats:
    """log(share x density), less a constant: a row a component, a column a case."""
    joint = []
    for share, mean, factor in zip(*mixture, strict=True):
        whitened = blas.dtrsm(1.0, factor, (X - mean).T, lower=1)
        distance = np.einsum("ij,ij->j", whitened, whitened)
        joint.append(np.log(share) - np.log(factor.diagonal()).sum() - distance / 2)
    return np.array(joint)
