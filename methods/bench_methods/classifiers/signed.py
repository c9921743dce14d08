"""Logistic regression in which no feature may count against its own direction."""

from typing import Literal

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from bench_methods.arrays import Floats
from bench_methods.classifiers.base import BinaryClassifier
from bench_methods.parameters import check_choice, check_number
from bench_methods.sample import Sample
from bench_methods.scaling import moments, rescale


class SignedLogistic(BinaryClassifier):
    """Minimise C Σ log-loss + ½‖w‖² on standardised columns, with the sign of each weight fixed.

    A free model plays correlated features off against each other. That balance is particular to a
    cohort, and tips when a scanner shifts one of them or a crop hides it. With fixed signs they can
    only back each other up. The classes weigh the same, whatever their sizes.

    `signs="positive"` is for features built so that higher means the positive class, as those of
    `birads` are. `"auto"` gives each the sign of the difference between its class means.
    """

    def __init__(self, C: float = 0.03, signs: Literal["auto", "positive"] = "auto") -> None:
        self.C = C
        self.signs = signs

    def _check_settings(self) -> None:
        check_number("C", self.C, 1e-9)
        check_choice("signs", self.signs, ("auto", "positive"))

    def _learn(self, sample: Sample) -> None:
        self.centre_, self.spread_ = moments(sample.X, sample.counts)
        sample = sample.with_columns(rescale(sample.X, self.centre_, self.spread_))
        negative, positive = sample.class_means
        signs = np.where((self.signs == "auto") & (positive < negative), -1.0, 1.0)
        X, shares = sample.X * signs, sample.weights
        penalty = 1 / (self.C * sample.counts.sum())

        def loss(parameters: Floats) -> tuple[float, Floats]:
            intercept, weights = parameters[0], parameters[1:]
            log_odds = intercept + X @ weights
            log_loss = shares @ (np.logaddexp(0, log_odds) - sample.y * log_odds)
            errors = shares * (expit(log_odds) - sample.y)
            gradient = np.append(errors.sum(), errors @ X + penalty * weights)
            return log_loss + penalty * (weights @ weights) / 2, gradient

        bounds = Bounds(np.append(-np.inf, np.zeros_like(signs)))
        best = minimize(loss, np.zeros(len(signs) + 1), jac=True, bounds=bounds, tol=1e-10).x
        self.intercept_, self.weights_ = float(best[0]), best[1:] * signs

    def _log_odds(self, X: Floats) -> Floats:
        return self.intercept_ + rescale(X, self.centre_, self.spread_) @ self.weights_
