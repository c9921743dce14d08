"""How far an AUC, or the difference of two, would move in another cohort of the same size.

The constants are set by `benchmarks/simulation`, and docs/statistics.md gives what they achieve.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bench.evaluation.protocols import (
    Bootstrap,
    External,
    Holdout,
    KFold,
    LeaveOneOut,
    Protocol,
)
from bench_methods.arrays import Floats

if TYPE_CHECKING:
    from bench.evaluation.result import Result

ALPHA = 0.05


@dataclass(frozen=True)
class Rule:
    """How one protocol's predictions become a variance."""

    test: str
    resampled: bool
    """Whether the variance starts from the spread of the replicates, or else from DeLong's."""
    factor: float
    """What that is multiplied by, to allow for the reuse of patients and the luck of training."""
    freedom: float
    """The most degrees of freedom granted: learning gives heavier tails than the normal's."""


def rule_for(protocol: Protocol) -> Rule:
    corrected_t = "the corrected resampled t-test (Nadeau and Bengio, 2003)"
    delong = "DeLong's test (DeLong et al., 1988), clustered by patient (Obuchowski, 1997)"
    match protocol:
        case Bootstrap():
            return Rule(corrected_t, True, 0.368 / 0.632, 25)
        case KFold(folds=folds):
            return Rule(corrected_t, True, 1.5 / (folds - 1), 20)
        case External():
            return Rule(delong, False, 1, np.inf)
        case Holdout(ratio=ratio):
            return Rule(delong, False, 1 / ratio, 25)
        case LeaveOneOut():
            return Rule(delong, False, 2, 20)
    return Rule(delong, False, 2, 20)


def degrees_of_freedom(results: Sequence["Result"]) -> Floats:
    rule = rule_for(results[0].protocol)
    available = [result.n_replicates - 1 if rule.resampled else np.inf for result in results]
    return np.clip(np.array(available, float), 1, rule.freedom)


def variance(result: "Result") -> float:
    """Of one pipeline's AUC. Infinite where too few replicates were scored to tell."""
    rule = rule_for(result.protocol)
    if not rule.resampled:
        return rule.factor * float(result.influences @ result.influences)
    if result.n_replicates < 2:
        return np.inf
    return (rule.factor + 1 / result.n_replicates) * float(np.nanvar(result.aucs, ddof=1))


def difference_variances(results: Sequence["Result"]) -> Floats:
    """Of each pipeline's AUC minus each other's, as a square matrix."""
    rule = rule_for(results[0].protocol)
    if not rule.resampled:
        sway = np.array([result.influences for result in results])
        return rule.factor * np.array([np.square(sway - row).sum(axis=1) for row in sway])
    aucs = np.array([result.aucs for result in results])
    means = np.array([result.auc for result in results])
    deviations = aucs - means[:, None]
    return np.array([_corrected(deviations - row, rule.factor) for row in deviations])


def _corrected(deviations: Floats, factor: float) -> Floats:
    """Nadeau and Bengio's variance of each row, over the splits that both pipelines scored."""
    count = np.isfinite(deviations).sum(axis=1)
    enough = np.maximum(count, 2)
    # Not 0 only where the two failed in different splits, which then sways their means apart.
    drift = np.nansum(deviations, axis=1) / enough
    spread = np.nansum(np.square(deviations - drift[:, None]), axis=1) / (enough - 1)
    return np.where(count > 1, (factor + 1 / enough) * spread + drift**2, np.inf)
