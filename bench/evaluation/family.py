"""Pipelines that differ only in their classifier, and so share each fit of the selector."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sklearn import clone

from bench.cache import Cache, digest
from bench.errors import reason
from bench.evaluation.cases import Sample
from bench.evaluation.choice import Choice, pack, succeeded, unpack
from bench.evaluation.estimators import Estimator, fitted, last_step, scores_of
from bench.evaluation.protocols import Protocol, Thesis
from bench.evaluation.splits import Split
from bench_methods.arrays import Floats, Integers, Mask


@dataclass(frozen=True, eq=False)
class Fit:
    """One classifier on one split."""

    choice: Choice = field(default_factory=Choice)
    size: int = 0
    scores: Floats = field(default_factory=lambda: np.empty(0))
    decisions: Mask = field(default_factory=lambda: np.empty(0, bool))
    failure: str = ""


Outcome = TypeVar("Outcome", Choice, Fit)


@dataclass(frozen=True, eq=False)
class Family:
    sample: Sample
    protocol: Protocol
    classifiers: Sequence[Estimator]
    scaler: Estimator | None = None
    selector: Estimator | None = None
    key: str | None = None
    """A hash of the sample, scaler and selector, under which the choices are cached."""

    def fit(self, splits: Sequence[Split]) -> list[list[Fit]]:
        """For each split, a Fit of each classifier."""
        return [self._classify(*pair) for pair in zip(splits, self._choices(splits), strict=True)]

    def _choices(self, splits: Sequence[Split]) -> list[Choice]:
        if self.selector is None:
            return [Choice()] * len(splits)
        if self.protocol.optimistic:
            everyone = np.arange(len(self.sample.cases))
            return self._cached([everyone], repr(self.protocol)) * len(splits)
        return self._cached([split.train for split in splits], "")

    def _cached(self, parts: list[Integers], variant: str) -> list[Choice]:
        if self.key is None:
            return [self._choose(train) for train in parts]
        key = digest(self.key, variant, *parts)
        arrays = Cache("choices").once(
            key, lambda: pack([self._choose(train) for train in parts]), keep=succeeded
        )
        return unpack(arrays, len(parts))

    def _choose(self, train: Integers) -> Choice:
        def choose() -> Choice:
            X, rows = self._scaled(train), self.sample.training_rows(train)
            if isinstance(self.protocol, Thesis) and hasattr(self.selector, "size_by_bootstrap"):
                place = np.argsort(rows)
                samples = [place[s.train] for s in self.protocol.sizing_splits(self.sample.cases)]
                y = self.sample.cases.y[rows % len(self.sample.cases)]
                return Choice.of(
                    clone(self.selector).size_by_bootstrap(_take(X, rows), y, samples), X
                )
            return Choice.of(self._fitted(self.selector, X, rows), X)

        return _attempt(choose, Choice)

    def _classify(self, split: Split, choice: Choice) -> list[Fit]:
        if len(np.unique(self.sample.cases.y[split.train])) < 2:
            return [Fit(failure="the training part lacks a class")] * len(self.classifiers)
        if failure := choice.failure or ("" if split.test.size else "no case was left to test"):
            return [Fit(failure=failure)] * len(self.classifiers)
        rows = self.sample.training_rows(split.train)
        features = cache(
            lambda: choice.apply(None if choice.projected.size else self._scaled(split.train))
        )
        summary = replace(choice, projected=np.empty(0))

        def classify(classifier: Estimator) -> Fit:
            X = features()
            model, tested = self._fitted(classifier, X, rows), _take(X, split.test)
            size = getattr(last_step(model), "n_features_in_", X.shape[1])
            return Fit(summary, size, scores_of(model, tested), model.predict(tested) == 1)

        return [_attempt(partial(classify, classifier), Fit) for classifier in self.classifiers]

    def _scaled(self, train: Integers) -> Any:
        """Every row, scaled as the training part dictates."""
        if self.scaler is None:
            return self.sample.X
        if self.protocol.optimistic:
            train = np.arange(len(self.sample.cases))
        rows = self.sample.training_rows(train)
        return self._fitted(self.scaler, self.sample.X, rows).transform(self.sample.X)

    def _fitted(self, estimator: Estimator, X: Any, rows: Integers) -> Estimator:
        cases, case = self.sample.cases, rows % len(self.sample.cases)
        return fitted(estimator, _take(X, rows), cases.y[case], cases.groups[case])


def _attempt(work: Callable[[], Outcome], failed: type[Outcome]) -> Outcome:
    try:
        return work()
    except MemoryError:
        raise  # It says nothing about the method, and must not be cached as if it did.
    except Exception as error:
        return failed(failure=reason(error))


def _take(X: Any, rows: Integers) -> Any:
    return X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]
