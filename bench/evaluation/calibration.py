"""Probabilities and thresholds, learnt from the scores of cases that the model had not seen."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from bench_methods.arrays import Floats, Integers

HIGH_SENSITIVITY = 0.98


@dataclass(frozen=True)
class Calibration:
    """A case is called positive when its score is at or above a threshold."""

    slope: float
    intercept: float
    balanced_threshold: float
    """Where sensitivity plus specificity is greatest (Youden's index)."""
    sensitive_threshold: float
    """The highest that keeps 98 % of the positive cases."""

    @classmethod
    def learn(cls, scores: Floats, y: Integers) -> Self:
        order = np.lexsort((y, scores))
        scores, y = scores[order], y[order]
        positives, negatives = scores[y == 1], scores[y == 0]
        cuts = np.unique(scores)
        missed = np.searchsorted(positives, cuts) / len(positives)
        cleared = np.searchsorted(negatives, cuts) / len(negatives)
        best = int(np.argmax(cleared - missed))
        return cls(
            *_platt(scores, y),
            balanced_threshold=float(cuts[max(best - 1, 0)] / 2 + cuts[best] / 2),
            sensitive_threshold=float(positives[int((1 - HIGH_SENSITIVITY) * len(positives))]),
        )

    def probability(self, scores: Floats) -> Floats:
        return expit(self.slope * scores + self.intercept)


def _platt(scores: Floats, y: Integers) -> tuple[float, float]:
    """Platt's sigmoid with his softened targets, held increasing so that it keeps the ranking."""
    n_positive, n_negative = y.sum(), len(y) - y.sum()
    target = np.where(y == 1, (n_positive + 1) / (n_positive + 2), 1 / (n_negative + 2))
    centre, spread = scores.mean(), scores.std() or 1.0
    z = (scores - centre) / spread

    def loss_and_gradient(line: Floats) -> tuple[float, Floats]:
        logit = line[0] * z + line[1]
        residual = expit(logit) - target
        loss = np.mean(np.logaddexp(0, logit) - target * logit)
        return loss, np.array([np.mean(residual * z), np.mean(residual)])

    slope, offset = minimize(
        loss_and_gradient, [1, 0], jac=True, bounds=[(1e-3, None), (None, None)]
    ).x
    return float(slope / spread), float(offset - slope * centre / spread)
