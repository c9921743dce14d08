"""Imputation and scaling that survive any column."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from bench_methods.arrays import Floats
from bench_methods.parameters import check_choice

ROUNDING = 1e-13
"""A column that varies by less than this share of its magnitude is constant."""

REACH = 3
"""How many training ranges a new value may lie beyond the training range."""


def moments(X: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation, row i being counted `counts[i]` times.

    A constant column gets 0 and infinity, so that `(X - mean) / deviation` is 0 whatever X holds.
    """
    # The square of 1e300 or 1e-300 is no float, so work in units of the largest value.
    unit = np.maximum(X.max(axis=0), -X.min(axis=0))
    unit[unit == 0] = 1
    centred = X / unit
    mean = np.einsum("i,ij->j", counts, centred) / counts.sum()
    centred -= mean
    deviation = np.sqrt(np.einsum("i,ij,ij->j", counts, centred, centred) / counts.sum())
    varies = (deviation > ROUNDING) & (deviation * unit > 0)
    return np.where(varies, mean * unit, 0.0), np.where(varies, deviation * unit, np.inf)


def rescale(X: Floats, centre: Floats | float, spread: Floats | float) -> Floats:
    """`(X - centre) / spread`, held within ±1e12, so that its squares are finite."""
    with np.errstate(over="ignore"):
        scaled = X - centre
        scaled /= spread
    return np.clip(scaled, -1e12, 1e12, out=scaled)


class ImputingScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Replace NaN and infinity by the training median, then bring the columns to one scale.

    `method="standard"` gives mean 0 and deviation 1; `"range"` maps the training range to [-1, 1].
    Constant and empty columns become 0. A new value is held within three training ranges of the
    training range, so that one wild measurement cannot outweigh all the others.
    """

    def __init__(self, method: str = "standard") -> None:
        self.method = method

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        check_choice("method", self.method, ("standard", "range"))
        table = validate_data(self, X, dtype=np.float64, ensure_all_finite=False)
        low, self.median_, high = low_median_high(table)
        self.centre_, self.spread_ = moments(self._impute(table), np.ones(len(table)))
        if self.method == "range":
            varies = np.isfinite(self.spread_)
            self.centre_ = np.where(varies, low / 2 + high / 2, 0.0)
            self.spread_ = np.where(varies, np.maximum(high / 2 - low / 2, self.spread_), np.inf)
        low, high = rescale(np.array([low, high]), self.centre_, self.spread_)
        self.bounds_ = (low - REACH * (high - low), high + REACH * (high - low))
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        table = validate_data(self, X, dtype=np.float64, ensure_all_finite=False, reset=False)
        scaled = rescale(self._impute(table), self.centre_, self.spread_)
        return np.clip(scaled, *self.bounds_, out=scaled)

    def _impute(self, X: Floats) -> Floats:
        known = np.isfinite(X)
        return X if known.all() else np.where(known, X, self.median_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


Scaler = ImputingScaler
"""scikit-learn's estimator checks mistake a class that is itself called Scaler for their own."""


def low_median_high(X: Floats) -> tuple[Floats, Floats, Floats]:
    """Of each column's finite values; 0 where it has none."""
    ordered, known = X.T.copy(), np.full(X.shape[1], len(X))
    if not (finite := np.isfinite(ordered)).all():
        ordered[~finite], known = np.inf, finite.sum(axis=1)
    ordered.sort()
    ranks = [0 * known, (known - 1) // 2, known // 2, known - 1]
    low, below, above, high = np.where(known > 0, ordered[np.arange(len(known)), ranks], 0.0)
    return low, below / 2 + above / 2, high
