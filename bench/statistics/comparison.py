"""Rank pipelines that met the same splits, and say which differences the cohort supports."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any

import numpy as np
import pandas as pd

from bench.errors import UsageError, suggestion
from bench.evaluation.result import Result
from bench.statistics import descriptive, wording
from bench.statistics.letters import shared_letters
from bench.statistics.paired import Differences
from bench.statistics.uncertainty import ALPHA
from bench_methods.arrays import Floats, Integers


def compare(results: Mapping[str, Result], *, baseline: str | None = None) -> "Comparison":
    """Compare every pair of named results, or each with a `baseline` that was named in advance.

    Raises:
        UsageError: The results differ in their cases or splits, or none is called `baseline`.
    """
    if not results:
        raise UsageError("There is no result to compare.")
    if baseline is not None and baseline not in results:
        raise UsageError(
            f"compare.baseline: no pipeline is called '{baseline}'. {suggestion(baseline, results)}"
        )
    first, *others = results
    for name in others:
        if results[name].splits_fingerprint != results[first].splits_fingerprint:
            raise UsageError(
                f"'{first}' and '{name}' cannot be paired: their cases, labels or splits differ. "
                "Evaluate both on one cohort, with the same protocol and seed."
            )
    ranked = sorted(results, key=lambda name: (-np.nan_to_num(results[name].auc, nan=-1), name))
    return Comparison({name: results[name] for name in ranked}, baseline)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Each part is worked out when first asked for. docs/statistics.md explains the columns."""

    results: Mapping[str, Result]
    """The best first."""
    baseline: str | None = None

    def __repr__(self) -> str:
        return f"<Comparison: {self.verdict}>"

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a pipeline, the best first."""
        table = pd.DataFrame(map(_summary, self.results, self.results.values(), self._replicates))
        gap, margin = self._gaps
        return table.assign(
            letters=shared_letters(self._dunn * comb(len(table), 2) < ALPHA),
            could_be_best=self._judged(self.differences.could_be_best(), table["auc"], "boolean"),
            gap=gap,
            gap_low=self._judged(np.maximum(gap - margin, -1), gap),
            gap_high=self._judged(np.minimum(gap + margin, 1), gap),
        )

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row a pair. `a` is the higher ranked, unless `b` is the baseline."""
        a, b = self._pairs
        names, tests = np.array(list(self.results), dtype=object), max(len(a), 1)
        gap, margin = self.differences.estimate[a, b], self.differences.margins(tests)[a, b]
        return pd.DataFrame(
            {
                "a": names[a],
                "b": names[b],
                "auc_difference": gap,
                "difference_low": self._judged(np.maximum(gap - margin, -1), gap),
                "difference_high": self._judged(np.minimum(gap + margin, 1), gap),
                "p_bonferroni": np.minimum(self._dunn[a, b] * tests, 1),
                "p_paired": self._judged(self.differences.p_values(tests)[a, b], gap),
                "different": self._judged(self.differences.shown(tests)[a, b], gap, "boolean"),
            }
        )

    @property
    def kruskal_h(self) -> float:
        return self._kruskal[0]

    @property
    def kruskal_p(self) -> float:
        return self._kruskal[1]

    @cached_property
    def detectable_difference(self) -> float:
        """The smallest gap in AUC to the baseline, or else the leader, that would count as shown.

        Each rival has its own. This is the median over those not shown to differ, or else over all.
        """
        gap, margin = self._gaps
        if self.optimistic or not (distinct := margin > 0).any():
            return np.nan
        undecided = distinct & (np.abs(gap) <= margin)
        return float(np.median(margin[undecided if undecided.any() else distinct]))

    @cached_property
    def verdict(self) -> str:
        """The outcome in plain sentences."""
        return wording.verdict(self)

    @cached_property
    def method(self) -> str:
        """The test and the interval, for a paper's methods."""
        return wording.method(self)

    @property
    def leader(self) -> str:
        return next(iter(self.results))

    @property
    def optimistic(self) -> bool:
        return self.results[self.leader].protocol.optimistic

    @cached_property
    def differences(self) -> Differences:
        """The paired tests behind the tables, in the order of `results`."""
        return Differences.of(list(self.results.values()))

    def _judged(self, values: Any, estimates: Floats, dtype: str = "float64") -> pd.Series:
        """There is no verdict on optimistic results, nor where an AUC is missing."""
        return pd.Series(values, dtype=dtype).mask(np.isnan(estimates) | self.optimistic)

    @property
    def _reference(self) -> int:
        return 0 if self.baseline is None else list(self.results).index(self.baseline)

    @cached_property
    def _gaps(self) -> tuple[Floats, Floats]:
        """Each AUC minus the baseline's, or else the leader's, and its margin."""
        margins = self.differences.margins(self.differences.rivals)
        return self.differences.estimate[:, self._reference], margins[:, self._reference]

    @property
    def _pairs(self) -> tuple[Integers, ...]:
        if self.baseline is None:
            return np.triu_indices(len(self.results), 1)
        rivals = np.delete(np.arange(len(self.results)), self._reference)
        return rivals, np.full_like(rivals, self._reference)

    @cached_property
    def _replicates(self) -> list[Floats]:
        return [result.replicates for result in self.results.values()]

    @cached_property
    def _kruskal(self) -> tuple[float, float]:
        return descriptive.kruskal(self._replicates)

    @cached_property
    def _dunn(self) -> Floats:
        return descriptive.dunn(self._replicates)


def _summary(name: str, result: Result, replicates: Floats) -> dict[str, Any]:
    return {
        "pipeline": name,
        "n_cases": len(result.cases),
        "n_patients": len(np.unique(result.cases.patients)),
        "n_features": len(result.features),
        "n_selected": result.n_selected,
        "auc": result.auc,
        "auc_low": result.auc_low,
        "auc_high": result.auc_high,
        "auc_median": np.median(replicates) if replicates.size else np.nan,
        "auc_qn": descriptive.qn(replicates),
        "error_632plus": result.error_632plus,
        **result.rates,
        "shapiro_p": descriptive.shapiro_p(replicates),
        "n_replicates": result.n_replicates,
        "n_failed": result.n_failed,
        "n_one_class": result.n_one_class,
        "optimistic": result.protocol.optimistic,
    }
