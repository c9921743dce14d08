"""What follows from the probabilities and thresholds that training parts learnt."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from statsmodels.stats.proportion import proportion_confint

from bench.evaluation.result import Predictions, Result
from bench_methods.arrays import Floats, Integers, Mask


def among(result: Result, cases: Mask) -> Result:
    """The same fits, tested on these cases alone."""
    return _keeping(result, cases[result.predictions.case])


@dataclass(frozen=True, eq=False)
class Decisions:
    """The predictions of the splits that learnt a calibration. Every case counts once."""

    result: Result

    @cached_property
    def tests(self) -> Predictions:
        return _keeping(self.result, np.isfinite(self.result.predictions.probability)).predictions

    @cached_property
    def y(self) -> Integers:
        return self.result.cases.y[self.tests.case]

    @cached_property
    def weights(self) -> Floats:
        return 1 / np.bincount(self.tests.case)[self.tests.case]

    @property
    def prevalence(self) -> float:
        return self._share(self.y == 1)

    @property
    def brier(self) -> float:
        return float(np.average((self.tests.probability - self.y) ** 2, weights=self.weights))

    def rates(self, called: Mask) -> dict[str, float]:
        """Sensitivity and specificity, with Wilson's interval for that many patients."""
        right, rates = called == self.y, {}
        for name, label in (("sensitivity", 1), ("specificity", 0)):
            members = self.y == label
            rates[name] = rate = self._share(right, members)
            patients = len(np.unique(self.result.cases.groups[self.tests.case[members]]))
            interval = proportion_confint(rate * patients, max(patients, 1), method="wilson")
            rates[f"{name}_low"], rates[f"{name}_high"] = interval
        return rates | {"ppv": self._share(right, called), "npv": self._share(right, ~called)}

    def calibration(self) -> tuple[Floats, Floats]:
        """The mean probability and the share of positives, in bins of about equal size."""
        probability, weights = self.tests.probability, self.weights
        n_bins = int(np.clip(weights.sum() // 25, 3, 10))
        edges = np.quantile(probability, np.arange(1, n_bins) / n_bins)
        bins = np.unique(np.searchsorted(edges, probability), return_inverse=True)[1]
        sizes = np.bincount(bins, weights)
        predicted, observed = (np.bincount(bins, weights * v) for v in (probability, self.y))
        return predicted / sizes, observed / sizes

    def net_benefit(self, thresholds: Floats, probability: Floats) -> Floats:
        """True positives a case, less false positives weighted by each threshold's odds."""
        called = (probability >= thresholds[:, None]) * (self.weights / self.weights.sum())
        return called @ self.y - called @ (1 - self.y) * thresholds / (1 - thresholds)

    def _share(self, holds: Mask, members: Mask | bool = True) -> float:
        weights = self.weights * members
        return float(weights @ holds / weights.sum()) if weights.any() else np.nan


def _keeping(result: Result, kept: Mask) -> Result:
    arrays = (getattr(result.predictions, field.name)[kept] for field in fields(Predictions))
    return replace(
        result,
        predictions=Predictions(*arrays),
        apparent_score=result.apparent_score[:0],
        apparent_decision=result.apparent_decision[:0],
    )
