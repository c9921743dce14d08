"""Principal components, ranked by their variance."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from bench_methods.arrays import Floats
from bench_methods.classifiers.flda import Shrinkage
from bench_methods.parameters import check_choice
from bench_methods.sample import Sample
from bench_methods.scaling import moments, rescale
from bench_methods.selectors.base import Size
from bench_methods.selectors.ranking import RankingSelector


class PCA(ClassNamePrefixFeaturesOutMixin, RankingSelector):
    """Project on the first `k` principal components, of those that have any variance.

    With `standardise`, columns count the same whatever their units. Without it they keep their
    relative sizes, and all are divided by the largest deviation.
    """

    def __init__(
        self,
        k: Size = "auto",
        *,
        standardise: bool = True,
        max_k: int = 50,
        sizing: str = "brier",
        shrinkage: Shrinkage = "auto",
    ) -> None:
        super().__init__(k, max_k=max_k, sizing=sizing, shrinkage=shrinkage)
        self.standardise = standardise

    def _check_settings(self) -> None:
        super()._check_settings()
        check_choice("standardise", self.standardise, (True, False))

    def _rank(self, sample: Sample, size: int) -> int:
        self.centre_, self.spread_ = moments(sample.X, sample.counts)
        if not self.standardise:
            varies = np.isfinite(self.spread_)
            self.spread_[varies] = self.spread_.max(where=varies, initial=0)
        rows = rescale(sample.X, self.centre_, self.spread_)
        rows *= np.sqrt(sample.counts / sample.counts.sum())[:, None]
        self.components_ = _principal_axes(rows, size)
        return len(self.components_)

    def _ranked(self, X: Floats) -> Floats:
        return rescale(X, self.centre_, self.spread_) @ self.components_.T

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self._ranked(validate_data(self, X, dtype=np.float64, reset=False))[:, : self.k_]

    @property
    def _n_features_out(self) -> int:
        return self.k_


def _principal_axes(rows: Floats, size: int) -> Floats:
    """The leading right singular vectors, from the smaller of the two Gram matrices."""
    wide = rows.shape[1] > len(rows)
    variances, vectors = np.linalg.eigh(rows @ rows.T if wide else rows.T @ rows)
    rank = np.count_nonzero(variances > 1e-12 * variances[-1])
    if rank == 0:
        return np.eye(1, rows.shape[1])
    axes = vectors.T[::-1][: min(size, rank)].copy()
    if wide:
        axes = axes @ rows
    # An axis has no sign of its own: make its largest loading positive.
    largest = axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)]
    return axes / (np.sign(largest) * np.linalg.norm(axes, axis=1))[:, None]
