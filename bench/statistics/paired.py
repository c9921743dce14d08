"""Paired tests between pipelines that met the same splits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtr, stdtrit

from bench.evaluation.result import Result
from bench.statistics.uncertainty import ALPHA, degrees_of_freedom, difference_variances, rule_for
from bench_methods.arrays import Floats, Mask

_NORMAL_FROM = 15
"""Tested patients in the rarer class. With 10, the normal curve errs in 7.3 % of cohorts."""


@dataclass(frozen=True, eq=False)
class Differences:
    """Square matrices, in which entry (i, j) is about pipeline i minus pipeline j.

    `tests` is always the number of comparisons that share the 5 % risk, by Bonferroni's rule.
    """

    estimate: Floats
    error: Floats
    freedom: Floats
    plain_delong: bool
    """Whether a lone pair gets DeLong's test as it was published, with the normal curve."""

    @classmethod
    def of(cls, results: Sequence[Result]) -> Self:
        aucs, freedom = np.array([(r.auc, degrees_of_freedom(r)) for r in results]).T
        estimate = np.subtract.outer(aucs, aucs)
        # A handful of patients can agree by chance, and so show no variance. No evidence is then
        # taken as stronger than a perfect ranking's against chance in Mann and Whitney's test.
        negatives, positives = results[0].n_tested
        least = estimate**2 * (negatives + positives + 1) / max(3 * negatives * positives, 1)
        error = np.sqrt(np.maximum(difference_variances(results), least))
        np.fill_diagonal(error, 0)
        plain = rule_for(results[0]).fixed_models and results[0].fewest_tested >= _NORMAL_FROM
        return cls(estimate, error, np.minimum.outer(freedom, freedom), plain)

    @property
    def rivals(self) -> int:
        """The tests that it takes to compare one pipeline with all others."""
        return max(len(self.estimate) - 1, 1)

    def p_values(self, tests: int) -> Floats:
        t = np.abs(self.estimate) / np.maximum(self.error, 1e-12)
        return np.minimum(2 * tests * stdtr(self._freedom(tests), -t), 1)

    def margins(self, tests: int) -> Floats:
        """Half the width of each interval: the smallest difference that counts as shown."""
        levels, where = np.unique(self._freedom(tests), return_inverse=True)
        return self.error * stdtrit(levels, 1 - ALPHA / (2 * tests))[where]

    def shown(self, tests: int) -> Mask:
        return self.p_values(tests) < ALPHA

    def could_be_best(self) -> Mask:
        """Those that no rival is shown to beat, after Hsu (1984).

        The true best is lost only if one of its own comparisons errs, so the risk is shared among
        those alone. No table of pairs has fewer tests, so none shows a member to be worse.
        """
        beaten = np.any(self.shown(self.rivals) & (self.estimate < 0), axis=1)
        return ~beaten & np.isfinite(self.estimate.diagonal())

    def _freedom(self, tests: int) -> Floats:
        """DeLong's normal curve is true enough at 5 %, but not in the far tails of many tests."""
        alone = self.plain_delong and tests == 1
        return np.full_like(self.freedom, np.inf) if alone else self.freedom
