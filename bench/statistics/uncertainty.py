"""How far an AUC, or the difference of two, would move in another cohort of the same size.

The constants were set with `benchmarks/simulation`; docs/statistics.md gives what they achieve.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bench.evaluation.protocols import Bootstrap, External, Holdout, KFold
from bench.statistics.influence import Sway
from bench_methods.arrays import Floats

if TYPE_CHECKING:
    from bench.evaluation.result import Result

ALPHA = 0.05


@dataclass(frozen=True)
class Rule:
    """How one protocol's predictions become a variance: the larger of two estimates, inflated."""

    influence: float = 0
    """The weight of the patients' squared influences, whose sum is DeLong's variance."""
    spread: float = 0
    """The weight of the variance between replicates, as in Nadeau and Bengio's (2003) t-test."""
    luck: float = 0
    """At an AUC of 0.5, the variance that training adds, in units of what testing does."""
    freedom: float = np.inf
    """The most degrees of freedom granted: learning gives heavier tails than the normal's."""
    unused: float = 0
    """Patients left out for each who trains, where no fit on all cases shows what that costs."""

    @property
    def fixed_models(self) -> bool:
        return self.freedom == np.inf

    def inflation(self, aucs: Floats) -> Floats:
        """Where there is little to learn, luck decides what is; near an AUC of 1 it does not."""
        return 1 + self.luck * weakness(aucs) ** 3


def rule_for(result: "Result") -> Rule:
    match result.protocol:
        case Bootstrap():
            return Rule(influence=1, spread=0.5, freedom=35)
        case KFold(folds=folds):
            unused = 1 / (folds - 1)
            return Rule(spread=unused, luck=_luck(folds), freedom=15, unused=unused)
        case Holdout(ratio=ratio):
            return Rule(influence=1 / ratio, freedom=25, unused=1 / ratio - 1)
        case External():
            return Rule(influence=1)
    return Rule(influence=1, luck=_luck(len(result.failures)), freedom=12)


def weakness(aucs: Floats | float) -> Floats:
    """1 up to an AUC of 0.5, falling to 0 at an AUC of 1."""
    return 1 - np.square(2 * np.maximum(aucs, 0.5) - 1)


def degrees_of_freedom(result: "Result") -> float:
    """The rule's, unless the replicates or the tested patients of the rarer class are too few."""
    rule = rule_for(result)
    replicates = result.n_replicates - 1 if rule.spread else np.inf
    return max(min(rule.freedom, replicates, 1.5 * (result.fewest_tested - 1)), 1)


def variance(result: "Result") -> float:
    """Of one pipeline's AUC. Infinite where too few replicates were scored to tell."""
    rule = rule_for(result)
    return (_variances(rule, *_terms([result])) * rule.inflation(np.array(result.auc))).item()


def difference_variances(results: Sequence["Result"]) -> Floats:
    """Of each pipeline's AUC minus each other's, as a square matrix."""
    rule, terms = rule_for(results[0]), _terms(results)
    plain = [_variances(rule, *(term - term[i] for term in terms)) for i in range(len(results))]
    inflation = rule.inflation(np.array([result.auc for result in results]))
    return np.array(plain) * np.add.outer(inflation, inflation) / 2


def _luck(parts: int) -> float:
    """The more the training parts overlap, the more of their luck they share unseen."""
    return 0.5 + 0.8 * np.log(parts)


def _terms(results: Sequence["Result"]) -> tuple[Floats, Floats, Floats]:
    """A row a pipeline in each. They are linear, so a difference's are their differences."""
    used = rule_for(results[0]).influence
    sways = [result.sway if used else Sway(np.empty(0)) for result in results]
    return (
        np.array([result.aucs - result.auc for result in results]),
        np.array([sway.influences for sway in sways]),
        np.array([sway.noise for sway in sways]),
    )


def _variances(rule: Rule, deviations: Floats, influences: Floats, noise: Floats) -> Floats:
    by_patient = rule.influence * (np.square(influences).sum(axis=1) - np.square(noise).sum(axis=1))
    scored = np.isfinite(deviations)
    deviations, count = np.where(scored, deviations, 0), np.maximum(scored.sum(axis=1), 1)
    # Not 0 only where two pipelines failed in different splits, which sways their means apart.
    drift = deviations.sum(axis=1) / count
    if not rule.spread:
        return by_patient + drift**2
    squares = np.maximum(np.square(deviations).sum(axis=1) - count * drift**2, 0)
    spread = np.where(count > 1, squares / np.maximum(count - 1, 1), np.inf)
    return np.maximum(by_patient, rule.spread * spread) + spread / count + drift**2
