"""What the selectors share: validation, and asking for the patients."""

from abc import ABC, abstractmethod
from typing import ClassVar, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import validate_data

from bench_methods.arrays import Floats, Mask
from bench_methods.parameters import check_count
from bench_methods.sample import Sample, two_classes

Size: TypeAlias = int | Literal["auto"]


class Selector(TransformerMixin, BaseEstimator, ABC):
    """Keeps `k` features, or as many as it finds best if `k` is "auto"."""

    __metadata_request__fit: ClassVar = {"groups": True}

    k: Size

    @abstractmethod
    def _learn(self, sample: Sample) -> None: ...

    def _check_settings(self) -> None:
        check_count("k", self.k, auto=True)

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """`groups` names each row's patient, whom inner folds never split."""
        self._learn(Sample.of(*self._validated(X, y), groups))
        return self

    def _validated(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Mask]:
        self._check_settings()
        table, labels = validate_data(self, X, y, dtype=np.float64)
        return table, two_classes(labels)[1]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags
