"""All that an evaluation leaves behind. Every figure is derived from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bench.evaluation.cases import Cases, Texts
from bench.evaluation.protocols import Protocol
from bench.evaluation.splits import resample
from bench.statistics import calls, influence
from bench.statistics.auc import aucs_by_part
from bench.statistics.interval import auc_interval
from bench_methods.arrays import Floats, Integers, Mask

_RESAMPLES = 200


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry each time that a case was tested, in the order of the splits."""

    split: Integers
    case: Integers
    score: Floats
    decision: Mask
    """The classifier's own call."""
    probability: Floats
    """Calibrated inside the training part. NaN in splits that learnt no calibration."""
    balanced_decision: Mask
    """The call at the training part's Youden threshold, wherever there is a probability."""
    sensitive_decision: Mask
    """Likewise at its threshold for 98 % sensitivity."""


@dataclass(frozen=True, eq=False)
class Selection:
    """What the selector chose. An array is empty where the selector has no such thing."""

    sizes: Integers
    """How many features the classifier got, in each split that did not fail."""
    frequency: Floats
    """The share of those splits that kept each column."""
    curve: Floats
    """The inner error at sizes 1, 2, 3..., averaged over the splits."""
    history: Floats
    """A search's best fitness at each generation, averaged over the splits."""
    fitness: Floats
    """A search's final fitness in each split."""
    columns: Integers
    """The columns kept when fitted on all cases, the best first if they are ranked."""


@dataclass(frozen=True, eq=False)
class Result:
    """One pipeline under one protocol."""

    cases: Cases
    protocol: Protocol
    splits_fingerprint: str
    """Results can be paired only if these are equal: the same cases, labels and splits."""
    failures: Texts
    """For each split, why it gave no predictions; empty if it did."""
    predictions: Predictions
    apparent_score: Floats
    """Each case's score from a fit on all cases. Empty unless the protocol is a bootstrap."""
    apparent_decision: Mask
    features: Texts
    selection: Selection
    quality: Mapping[str, float] = field(default_factory=dict)
    """How the image stages did: `psnr`, `ssim`, `dice`."""

    @cached_property
    def n_selected(self) -> float:
        """The median over the splits."""
        return float(np.median(self.selection.sizes))

    @cached_property
    def aucs(self) -> Floats:
        """One a split, or one in all if pooled. NaN where the fit failed or a class is lacking."""
        n_parts = 1 if self.protocol.pooled else len(self.failures)
        return aucs_by_part(self.predictions.score, self._y, self._part, n_parts)

    @cached_property
    def auc(self) -> float:
        """The mean over the test parts that have one."""
        return float(np.nanmean(self.aucs)) if self.n_replicates else np.nan

    @property
    def auc_low(self) -> float:
        """With `auc_high`, a 95 % interval for the whole cohort's model on new patients."""
        return self._interval[0]

    @property
    def auc_high(self) -> float:
        return self._interval[1]

    @cached_property
    def replicates(self) -> Floats:
        """The AUCs that the median, Qn, Shapiro-Wilk, Kruskal-Wallis and box plots describe.

        A protocol with a single AUC has none of its own, so there the tested patients are drawn
        again with replacement, keeping their scores. All pipelines meet the same draws.
        """
        aucs = self.aucs
        if len(aucs) == 1:
            tested = self.cases.take(self.predictions.case)
            rng = np.random.default_rng([self.protocol.seed, 3])
            drawn = [split.train for split in resample(tested, _RESAMPLES, rng)]
            rows = np.concatenate(drawn)
            part = np.repeat(np.arange(len(drawn)), [len(sample) for sample in drawn])
            aucs = aucs_by_part(self.predictions.score[rows], self._y[rows], part, len(drawn))
        return aucs[np.isfinite(aucs)]

    @cached_property
    def n_replicates(self) -> int:
        """How many test parts have an AUC."""
        return int(np.isfinite(self.aucs).sum())

    @property
    def n_failed(self) -> int:
        """How many splits gave no predictions."""
        return int(np.count_nonzero(self.failures))

    @property
    def n_one_class(self) -> int:
        """How many test parts have predictions but no AUC, for want of a class."""
        return len(np.unique(self._part)) - self.n_replicates

    @property
    def n_tested(self) -> tuple[int, int]:
        """How many negative and positive cases count towards the AUC."""
        y = self._tested.y
        return int(len(y) - y.sum()), int(y.sum())

    @property
    def fewest_tested(self) -> int:
        """How many groups hold one of those cases, in the rarer class."""
        return self._tested.fewest_groups

    @cached_property
    def sway(self) -> influence.Sway:
        """How much each group sways the AUC, in a bootstrap or where a case is tested once."""
        kept, cases = self._counted, self.cases
        tests = self.predictions.score[kept], self.predictions.case[kept], self._part[kept]
        if self.protocol.out_of_bag:
            return influence.when_bootstrapped(*tests, cases.y, cases.groups, self.aucs)
        return influence.when_tested_once(*tests, cases.y, cases.groups)

    @cached_property
    def rates(self) -> Mapping[str, float]:
        """`accuracy`, `sensitivity`, `specificity`, `ppv` and `npv`, over all test parts."""
        return calls.rates(self.predictions.decision, self._y)

    @cached_property
    def error_632plus(self) -> float:
        """NaN unless the protocol is a bootstrap."""
        if not self.apparent_decision.size:
            return np.nan
        tested = self.predictions
        return calls.bootstrap_error(
            tested.decision, tested.case, self.apparent_decision, self.cases.y
        )

    @cached_property
    def _interval(self) -> tuple[float, float]:
        return auc_interval(self)

    @cached_property
    def _tested(self) -> Cases:
        tested = np.flatnonzero(np.bincount(self.predictions.case[self._counted]))
        return self.cases if len(tested) == len(self.cases) else self.cases.take(tested)

    @property
    def _counted(self) -> Mask:
        """Which predictions lie in a test part that has an AUC."""
        return np.isfinite(self.aucs)[self._part]

    @property
    def _y(self) -> Integers:
        return self.cases.y[self.predictions.case]

    @property
    def _part(self) -> Integers:
        split = self.predictions.split
        return np.zeros_like(split) if self.protocol.pooled else split
