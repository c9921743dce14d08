"""`k="auto"` for a transformer from elsewhere."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, has_fit_parameter, validate_data

from bench_methods.arrays import Floats, Integers, Mask
from bench_methods.classifiers.flda import Shrinkage
from bench_methods.sample import Sample
from bench_methods.selectors.base import Size
from bench_methods.selectors.ranking import RankingSelector


class Ranked(RankingSelector):
    """Keep the first `k` features in the order that any scikit-learn `estimator` puts them.

    Columns are ranked by its `scores_`, `ranking_`, `feature_importances_` or `coef_`, or by those
    of the model that it wraps. If it has `components_` instead, its output is taken to be in order.
    """

    def __init__(
        self,
        estimator: Any,
        k: Size = "auto",
        *,
        max_k: int = 50,
        sizing: str = "brier",
        shrinkage: Shrinkage = "auto",
    ) -> None:
        super().__init__(k, max_k=max_k, sizing=sizing, shrinkage=shrinkage)
        self.estimator = estimator

    def _rank(self, sample: Sample, size: int) -> int:
        cases = sample[sample.rows]
        groups = {"groups": cases.groups} if has_fit_parameter(self.estimator, "groups") else {}
        self.estimator_ = clone(self.estimator)
        self.estimator_.fit(cases.X, cases.y.astype(int), **groups)
        self.keeps_columns_ = (merits := _merits(self.estimator_)) is not None
        if merits is not None:
            self.order_ = np.argsort(-merits, kind="stable")[:size]
        elif hasattr(self.estimator_, "components_"):
            self.order_ = np.arange(min(size, len(self.estimator_.components_)))
        else:
            raise ValueError(
                f"k needs a ranking, and {type(self.estimator).__name__} has none of scores_, "
                "ranking_, feature_importances_, coef_ and components_"
            )
        return len(self.order_)

    def _features(self, X: Floats) -> Floats:
        return X if self.keeps_columns_ else np.asarray(self.estimator_.transform(X))

    def _ranked(self, X: Floats) -> Floats:
        return self._features(X)[:, self.order_]

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        features = self._features(validate_data(self, X, dtype=np.float64, reset=False))
        return features[:, np.sort(self.order_[: self.k_])]

    @available_if(lambda self: getattr(self, "keeps_columns_", False))
    def get_support(self, indices: bool = False) -> Mask | Integers:
        kept = np.sort(self.order_[: self.k_])
        return kept if indices else np.isin(np.arange(self.n_features_in_), kept)


def _merits(model: Any) -> Floats | None:
    """A number for each column, higher being better, if the fitted model offers one."""
    if hasattr(model, "scores_"):
        return np.asarray(model.scores_, dtype=np.float64)
    if hasattr(model, "ranking_"):
        return -np.asarray(model.ranking_, dtype=np.float64)
    for name in ("feature_importances_", "coef_"):
        if hasattr(model, name):
            return np.abs(np.atleast_2d(getattr(model, name))).sum(axis=0)
    return _merits(model.estimator_) if hasattr(model, "estimator_") else None
