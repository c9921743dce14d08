"""Selectors that put features in order and keep the first k."""

from abc import abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from bench_methods.arrays import Floats, Integers, Mask
from bench_methods.classifiers.flda import Shrinkage
from bench_methods.parameters import check_choice, check_count, check_number
from bench_methods.sample import Sample
from bench_methods.selectors.base import Selector, Size
from bench_methods.selectors.sizing import CRITERIA, Ranking, bootstrap_curve, inner_curve

LONGEST_CURVE = 1000
"""Of `size_by_bootstrap`, whose cost grows with the cube of this."""


class RankingSelector(Selector):
    """Ranks features and keeps the first `k_`.

    With `k="auto"`, `curve_[m - 1]` is the error of Fisher's discriminant, with `shrinkage`, on the
    first m features, over five grouped inner folds, for m up to `max_k`; its lowest point is `k_`.
    `sizing` is the kind of error: "brier" (class-balanced squared error of the probabilities) or
    "error" (the share of wrong calls).
    """

    def __init__(
        self,
        k: Size = "auto",
        *,
        max_k: int = 50,
        sizing: str = "brier",
        shrinkage: Shrinkage = "auto",
    ) -> None:
        self.k = k
        self.max_k = max_k
        self.sizing = sizing
        self.shrinkage = shrinkage

    @abstractmethod
    def _rank(self, sample: Sample, size: int) -> int:
        """Learn the best `size` features, or all there are; return how many, at least one."""

    @abstractmethod
    def _ranked(self, X: Floats) -> Floats:
        """The features that `_rank` learnt, best first."""

    def _check_settings(self) -> None:
        super()._check_settings()
        check_count("max_k", self.max_k)
        check_choice("sizing", self.sizing, CRITERIA)
        check_number("shrinkage", self.shrinkage, 0, 1, auto=True)

    def _learn(self, sample: Sample) -> None:
        if self.k == "auto":
            self.curve_ = inner_curve(sample, self._trial, self.sizing, self.shrinkage)
        self.k_ = self._rank(sample, self._size())

    def size_by_bootstrap(self, X: ArrayLike, y: ArrayLike, samples: Sequence[Integers]) -> Self:
        """Fit as Muñoz Meza (2014) did: rank once on all rows, and size by the .632+ error.

        `samples` are arrays of row numbers, with repeats. The ranking has seen the rows that they
        leave out, so `curve_` is optimistic. It covers all sizes up to 1,000, whatever `max_k` is.
        """
        table, positive = self._validated(X, y)
        longest = LONGEST_CURVE if self.k == "auto" else max(self.k, LONGEST_CURVE)
        available = self._rank(Sample.of(table, positive), longest)
        self.curve_ = bootstrap_curve(self._ranked(table), positive, samples, self.shrinkage)
        self.k_ = min(self._size(), available)
        return self

    def _trial(self, sample: Sample) -> Ranking:
        trial = copy(self)
        trial._rank(sample, self.max_k)
        return trial._ranked

    def _size(self) -> int:
        if self.k != "auto":
            return self.k
        return int(self.curve_.argmin()) + 1 if len(self.curve_) else 1


class ColumnRanking(SelectorMixin, RankingSelector):
    """A ranking of the table's own columns; `order_` holds their numbers, best first."""

    @abstractmethod
    def _order(self, sample: Sample, size: int) -> Integers:
        """At least the best `size` columns, if that many are of any use."""

    def _rank(self, sample: Sample, size: int) -> int:
        order = self._order(sample, size)[:size]
        self.order_ = order if len(order) else np.zeros(1, dtype=np.intp)
        return len(self.order_)

    def _ranked(self, X: Floats) -> Floats:
        return X.take(self.order_, axis=1)

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return np.bincount(self.order_[: self.k_], minlength=self.n_features_in_) > 0
