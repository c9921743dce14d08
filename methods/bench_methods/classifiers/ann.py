"""A network of one hidden layer, trained by Levenberg-Marquardt."""

import numpy as np
from scipy.special import expit
from sklearn.utils import check_random_state

from bench_methods.arrays import Floats
from bench_methods.classifiers.base import StandardisingClassifier
from bench_methods.classifiers.ridge import ridge_solve
from bench_methods.parameters import check_count, check_number
from bench_methods.sample import Sample

TOLERANCE = 1e-4
"""Training ends when a step lowers the loss by less than this share of it."""


class ANN(StandardisingClassifier):
    """`hidden_units` tanh units and a two-way softmax, which is the logistic of one output.

    The loss is the cross-entropy, with both classes weighing the same, plus `decay` / 2 times the
    squared weights. Each step solves (JᵀJ + (decay + μ) I) δ = gradient; μ falls after a step that
    lowers the loss and rises after one that does not. `history_` holds the loss after each step.
    """

    def __init__(
        self,
        hidden_units: int = 3,
        *,
        decay: float = 0.3,
        max_iter: int = 50,
        random_state: int | None = 0,
    ) -> None:
        self.hidden_units = hidden_units
        self.decay = decay
        self.max_iter = max_iter
        self.random_state = random_state

    def _check_settings(self) -> None:
        check_count("hidden_units", self.hidden_units)
        check_number("decay", self.decay)
        check_count("max_iter", self.max_iter)

    def _learn(self, sample: Sample) -> None:
        inputs, importance = _inputs(sample.X), len(sample.y) * sample.weights

        def loss(weights: Floats) -> float:
            scores = _forward(inputs, weights)[1]
            surprise = np.logaddexp(0, np.where(sample.y, -scores, scores))
            return float(importance @ surprise + self.decay / 2 * weights @ weights)

        size = self.hidden_units * (inputs.shape[1] + 1) + 1
        weights = check_random_state(self.random_state).normal(scale=0.3, size=size)
        history, damping = [loss(weights)], 1.0
        while len(history) <= self.max_iter and damping < 1e10:
            scores, jacobian = _linearise(inputs, weights)
            probability = expit(scores)
            gradient = (importance * (probability - sample.y)) @ jacobian + self.decay * weights
            jacobian *= np.sqrt(importance * probability * (1 - probability))[:, None]
            trial = weights - ridge_solve(jacobian, 1.0, self.decay + damping, gradient)
            gain = history[-1] - (reached := loss(trial))
            if not gain > 0:
                damping *= 10
                continue
            weights, damping = trial, max(damping / 3, 1e-6)
            history.append(reached)
            if gain < TOLERANCE * max(reached, 1):
                break
        self.weights_, self.history_, self.n_iter_ = weights, np.array(history), len(history) - 1

    def _log_odds(self, X: Floats) -> Floats:
        return _forward(_inputs(X), self.weights_)[1]


def _inputs(X: Floats) -> Floats:
    """Rows of about unit length, so that one decay suits any width, and a 1 for the bias."""
    return np.column_stack([X / np.sqrt(X.shape[1]), np.ones(len(X))])


def _layers(weights: Floats, inputs: int) -> tuple[Floats, Floats, float]:
    """The hidden layer's weights, a row a unit, then the output's weights and its bias."""
    units = len(weights) // (inputs + 1)
    return weights[: units * inputs].reshape(units, inputs), weights[-1 - units : -1], weights[-1]


def _forward(inputs: Floats, weights: Floats) -> tuple[Floats, Floats]:
    hidden, output, bias = _layers(weights, inputs.shape[1])
    activity = np.tanh(inputs @ hidden.T)
    return activity, activity @ output + bias


def _linearise(inputs: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each case's score, and its derivative by each weight."""
    activity, scores = _forward(inputs, weights)
    slopes = (1 - activity**2) * _layers(weights, inputs.shape[1])[1]
    by_hidden = (slopes[:, :, None] * inputs[:, None, :]).reshape(len(inputs), -1)
    return scores, np.column_stack([by_hidden, activity, np.ones(len(inputs))])
