"""What the classifiers share: validation, labels, and probabilities from log odds."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from bench_methods.arrays import Floats
from bench_methods.sample import Sample, two_classes
from bench_methods.scaling import moments, rescale


class BinaryClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A classifier of two classes, whose score is the log odds of the second."""

    @abstractmethod
    def _check_settings(self) -> None: ...

    @abstractmethod
    def _learn(self, sample: Sample) -> None: ...

    @abstractmethod
    def _log_odds(self, X: Floats) -> Floats: ...

    def _prepare(self, sample: Sample) -> Sample:
        return sample

    def _convert(self, X: Floats) -> Floats:
        return X

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._check_settings()
        table, labels = validate_data(self, X, y, dtype=np.float64)
        self.classes_, positive = two_classes(labels)
        self._learn(self._prepare(Sample.of(table, positive)))
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """The log odds, which still order the cases whose probabilities round to 0 or 1."""
        check_is_fitted(self)
        return self._log_odds(self._convert(validate_data(self, X, dtype=np.float64, reset=False)))

    def predict_proba(self, X: ArrayLike) -> Floats:
        return expit(np.outer(self.decision_function(X), [-1, 1]))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(np.intp)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class StandardisingClassifier(BinaryClassifier):
    """Learns from and scores z-scores, so that the units of the columns do not matter."""

    def _prepare(self, sample: Sample) -> Sample:
        self.centre_, self.spread_ = moments(sample.X, sample.counts)
        return sample.with_columns(self._convert(sample.X))

    def _convert(self, X: Floats) -> Floats:
        return rescale(X, self.centre_, self.spread_)
