"""A two-class training set as the estimators see it: distinct rows, counted and grouped."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.multiclass import type_of_target

from bench_methods.arrays import Floats, Integers, Mask
from bench_methods.scaling import moments, rescale

INNER_FOLDS = 5


@dataclass(frozen=True)
class Sample:
    """A third of a bootstrap sample's rows are copies: each is held once, with its count."""

    X: Floats
    y: Mask
    counts: Floats
    groups: Integers

    @classmethod
    def of(cls, X: Floats, y: Mask, groups: ArrayLike | None = None) -> Self:
        """Without `groups`, identical rows form a group."""
        _keep_freed_memory()
        X = np.ascontiguousarray(X)
        rows = X.view(np.dtype((np.void, X.shape[1] * X.itemsize))).ravel()
        order = rows.argsort(kind="stable")
        original = order[rows.searchsorted(rows, sorter=order)]
        if groups is not None and np.shape(groups) != y.shape:
            raise ValueError(f"groups must name the patient of each of the {len(y)} rows")
        codes = original if groups is None else np.unique(groups, return_inverse=True)[1]
        identity = (original * len(y) + codes) * 2 + y
        _, kept, counts = np.unique(identity, return_index=True, return_counts=True)
        if len(kept) == len(y):
            return cls(X, y, np.ones(len(y)), codes)
        return cls(X[kept], y[kept], counts.astype(np.float64), codes[kept])

    def __getitem__(self, rows: Mask | Integers) -> Self:
        return type(self)(self.X[rows], self.y[rows], self.counts[rows], self.groups[rows])

    def with_columns(self, X: Floats) -> Self:
        return replace(self, X=X)

    def standardised(self) -> Self:
        return self.with_columns(rescale(self.X, *moments(self.X, self.counts)))

    @property
    def rows(self) -> Integers:
        """Each row's number, as often as it was counted."""
        return np.repeat(np.arange(len(self.y)), self.counts.astype(np.intp))

    @property
    def weights(self) -> Floats:
        """Each row's share of the sample when the two classes weigh one half each."""
        totals = np.bincount(self.y, self.counts, minlength=2)
        return self.counts / (2 * np.where(self.y, totals[1], totals[0]))

    @property
    def class_means(self) -> Floats:
        """Row 0 is the negative class, row 1 the positive."""
        return (np.array([~self.y, self.y]) * (2 * self.weights)) @ self.X

    def folds(self) -> Iterator[tuple[Mask, Mask]]:
        """Training and test rows of up to five folds that keep groups whole and classes even.

        A fold that would leave a class out of training is skipped, so a tiny sample may have none.
        """
        _, group = np.unique(self.groups, return_inverse=True)
        positive_share = np.bincount(group, self.y) / np.bincount(group)
        turn = positive_share.argsort(kind="stable").argsort()
        fold_of_row = turn[group] % INNER_FOLDS
        for fold in range(min(INNER_FOLDS, len(turn))):
            test = fold_of_row == fold
            labels = self.y[~test]
            if labels.any() and not labels.all():
                yield ~test, test


@cache
def _keep_freed_memory() -> None:
    """glibc hands freed blocks back to the system unless it has freed a larger one (mallopt(3)).

    Faulting each fold's temporary tables in again would take up to a third of a fit.
    """
    np.empty(30 << 20, dtype=np.uint8)


def two_classes(y: NDArray[Any]) -> tuple[NDArray[Any], Mask]:
    """The two labels in order, and which rows have the second, which is the positive one."""
    classes = np.unique(y) if y.dtype.kind in "biu" else None
    if classes is None or len(classes) > 2:
        kind = type_of_target(y, input_name="y", raise_unknown=True)
        if kind != "binary":
            raise ValueError(f"Only binary classification is supported, and y is {kind}")
        classes = np.unique(y)
    if len(classes) < 2:
        raise ValueError(f"y holds only one class, {classes[0]}: training needs cases of both")
    return classes, y == classes[1]
