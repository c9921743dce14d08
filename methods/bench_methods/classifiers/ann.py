"""A network of one hidden layer, trained by Levenberg-Marquardt."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit
from sklearn.utils import check_random_state

from bench_methods.arrays import Floats
from bench_methods.classifiers.base import StandardisingClassifier
from bench_methods.parameters import check_count, check_number
from bench_methods.sample import Sample

TOLERANCE = 1e-5
"""Training ends when a step lowers the loss by less than this share of it."""


class ANN(StandardisingClassifier):
    """`hidden_units` tanh units and a two-way softmax, which is the logistic of one output.

    The loss is the cross-entropy, with both classes weighing the same, plus `decay` / 2 times the
    squared weights. Each step solves (JᵀWJ + (decay + μ) I) δ = gradient; μ falls after a step that
    lowers the loss and rises after one that does not. `history_` holds the loss after each step.
    """

    def __init__(
        self,
        hidden_units: int = 3,
        *,
        decay: float = 1.0,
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
            gradient = jacobian.rmatvec(importance * (probability - sample.y))
            curvature = importance * probability * (1 - probability)
            step = _solve(
                jacobian, curvature, self.decay + damping, gradient + self.decay * weights
            )
            trial = weights - step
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


def _linearise(inputs: Floats, weights: Floats) -> tuple[Floats, LinearOperator]:
    """Each case's score, and the Jacobian of the scores by the weights, which is never formed."""
    activity, scores = _forward(inputs, weights)
    slopes = (1 - activity**2) * _layers(weights, inputs.shape[1])[1]

    def forward(change: Floats) -> Floats:
        hidden, output, bias = _layers(change, inputs.shape[1])
        return np.einsum("ij,ij->i", inputs @ hidden.T, slopes) + activity @ output + bias

    def backward(errors: Floats) -> Floats:
        hidden = (slopes.T * errors) @ inputs
        return np.concatenate([hidden.ravel(), errors @ activity, [errors.sum()]])

    return scores, LinearOperator((len(inputs), len(weights)), forward, backward, dtype=float)


def _solve(jacobian: LinearOperator, curvature: Floats, ridge: float, gradient: Floats) -> Floats:
    """By conjugate gradients, whose time is linear in the cases and in the weights."""

    def product(change: Floats) -> Floats:
        return jacobian.rmatvec(curvature * jacobian.matvec(change)) + ridge * change

    system = LinearOperator((len(gradient), len(gradient)), product, dtype=float)
    return cg(system, gradient, rtol=0.1, maxiter=30)[0]
