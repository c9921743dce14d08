"""An interval for the AUC that the model fitted on the whole cohort has on new patients."""

from typing import TYPE_CHECKING

import numpy as np
from scipy.special import stdtrit

from bench.statistics.auc import auc
from bench.statistics.uncertainty import ALPHA, degrees_of_freedom, rule_for, variance, weakness
from bench_methods.error632 import error_632plus

if TYPE_CHECKING:
    from bench.evaluation.result import Result


def auc_interval(result: "Result") -> tuple[float, float]:
    """Wilson's score interval, which stays inside [0, 1] and keeps a width at an AUC of 1."""
    if not result.n_replicates:
        return np.nan, np.nan
    estimate = result.auc
    relative = _least_relative_variance(estimate, *result.n_tested)
    if 0 < estimate < 1:
        relative = max(relative, variance(result) / (estimate * (1 - estimate)))
    if np.isinf(relative):
        return 0.0, 1.0
    reach = relative * stdtrit(degrees_of_freedom(result), 1 - ALPHA / 2) ** 2
    hope = np.clip(_with_all_patients(result), estimate, 1)
    return _wilson(estimate, reach)[0], _wilson(hope, reach)[1]


def _with_all_patients(result: "Result") -> float:
    """What the AUC may rise to, as the whole cohort trains a better model than a part of it."""
    if result.apparent_score.size:
        apparent = auc(result.apparent_score, result.cases.y)
        return 1 - float(error_632plus(1 - apparent, 1 - result.auc, 0.5))
    # While a model is weak, its lead over chance grows about as the root of the training size.
    gain = rule_for(result).unused / 2 * float(weakness(result.auc))
    return result.auc + gain * (result.auc - 0.5)


def _least_relative_variance(area: float, negatives: int, positives: int) -> float:
    """Newcombe's (2006) variance of a fixed model's AUC, divided by AUC (1 - AUC)."""
    shape = (1 - area) / (2 - area) + area / (1 + area)
    return (1 + ((negatives + positives) / 2 - 1) * shape) / (negatives * positives)


def _wilson(estimate: float, reach: float) -> tuple[float, float]:
    """The two roots θ of (estimate - θ)² = reach θ (1 - θ)."""
    centre = (estimate + reach / 2) / (1 + reach)
    half = np.sqrt(reach * estimate * (1 - estimate) + reach**2 / 4) / (1 + reach)
    return float(np.clip(centre - half, 0, estimate)), float(np.clip(centre + half, estimate, 1))
