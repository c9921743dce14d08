"""Hyperparameters chosen by Optuna, inside whatever data the estimator is fitted on."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import optuna
from numpy.typing import ArrayLike
from optuna.distributions import BaseDistribution
from sklearn import clone
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted

from bench.evaluation.cases import Cases
from bench.evaluation.estimators import Estimator, fitted, scores_of
from bench.evaluation.splits import Split, inner_folds
from bench.statistics.auc import auc
from bench_methods.arrays import Floats, Integers


class Tuned(ClassifierMixin, BaseEstimator):
    """A classifier or pipeline with the settings that give the best AUC on grouped folds.

    Args:
        estimator: What to tune. Its own settings are tried first, and win a tie.
        space: An Optuna distribution for each parameter, named as for `set_params`.
        n_trials: How many other settings to try.
        folds: How many folds score each.

    Attributes:
        best_params_: The winner's settings; empty if the estimator's own were best.
        best_estimator_: The winner, fitted on all the data.
    """

    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}

    def __init__(
        self,
        estimator: Estimator,
        space: Mapping[str, BaseDistribution],
        n_trials: int = 20,
        folds: int = 3,
        random_state: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.space = space
        self.n_trials = n_trials
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        if self.n_trials < 1 or self.folds < 2:
            raise ValueError("Tuning needs n_trials of at least 1 and folds of at least 2.")
        self.classes_, labels = np.unique(y, return_inverse=True)
        names = np.asarray(np.arange(len(labels)) if groups is None else groups).astype(str)
        cases = Cases(names, labels, names, names)
        folds = inner_folds(
            cases, np.arange(len(cases)), self.folds, np.random.default_rng(self.random_state)
        )
        scorer = _Scorer(self.estimator, X, cases, folds)
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        study = optuna.create_study(
            direction="maximize", sampler=optuna.samplers.TPESampler(seed=self.random_state)
        )
        tried: list[tuple[dict[str, Any], float]] = [({}, scorer.auc({}))]
        for _ in range(self.n_trials if self.space else 0):
            trial = study.ask(dict(self.space))
            tried.append((trial.params, scorer.auc(trial.params)))
            study.tell(trial, tried[-1][1])
        self.best_params_ = max(tried, key=lambda pair: pair[1])[0]
        best = clone(self.estimator).set_params(**self.best_params_)
        self.best_estimator_ = fitted(best, X, labels, cases.groups)
        return self

    def decision_function(self, X: Any) -> Floats:
        check_is_fitted(self)
        return scores_of(self.best_estimator_, X)

    def predict(self, X: Any) -> Any:
        check_is_fitted(self)
        return self.classes_[self.best_estimator_.predict(X)]


class _Scorer:
    """Scores settings on folds. Trials that differ only in the last step share the others' fits."""

    def __init__(self, estimator: Estimator, X: Any, cases: Cases, folds: list[Split]) -> None:
        self.estimator, self.X, self.cases = estimator, X, cases
        self.folds = [fold for fold in folds if len(np.unique(cases.y[fold.test])) == 2]
        self.transformed: dict[str, list[Any]] = {}

    def auc(self, params: dict[str, Any]) -> float:
        """0 for settings that cannot be fitted, so that the search turns away from them."""
        model = clone(self.estimator).set_params(**params)
        try:
            inputs = self._inputs(model, params)
            last = model[-1] if isinstance(model, Pipeline) else model
            aucs = [
                auc(
                    scores_of(self._fitted(last, X, fold.train), _safe_indexing(X, fold.test)),
                    self.cases.y[fold.test],
                )
                for fold, X in zip(self.folds, inputs, strict=True)
            ]
        except (ValueError, ArithmeticError):
            return 0.0
        return float(np.mean(aucs)) if aucs else 0.0

    def _inputs(self, model: Estimator, params: dict[str, Any]) -> list[Any]:
        if not isinstance(model, Pipeline) or len(model) == 1:
            return [self.X] * len(self.folds)
        last = f"{model.steps[-1][0]}__"
        front = repr({name: value for name, value in params.items() if not name.startswith(last)})
        if front not in self.transformed:
            self.transformed[front] = [
                self._fitted(model[:-1], self.X, fold.train).transform(self.X)
                for fold in self.folds
            ]
        return self.transformed[front]

    def _fitted(self, estimator: Estimator, X: Any, rows: Integers) -> Estimator:
        return fitted(
            estimator, _safe_indexing(X, rows), self.cases.y[rows], self.cases.groups[rows]
        )
