"""The fits that a protocol calls for, and how they add up to a Result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bench.cache import digest
from bench.evaluation.calibration import Calibration
from bench.evaluation.cases import Cases, Sample
from bench.evaluation.family import Fit
from bench.evaluation.protocols import Protocol
from bench.evaluation.result import Predictions, Result, Selection
from bench.evaluation.splits import Split, inner_folds
from bench_methods.arrays import Floats

_CALIBRATION_FOLDS = 3


class PipelineFailed(RuntimeError):
    """Too few splits gave predictions for a result to mean anything."""


@dataclass(frozen=True, eq=False)
class Plan:
    cases: Cases
    protocol: Protocol
    calibrate: bool = False
    """Whether to learn probabilities and thresholds inside training parts."""

    @cached_property
    def splits(self) -> list[Split]:
        """The protocol's splits, the inner folds of some, and a last that trains on all."""
        everyone = np.arange(len(self.cases))
        whole = [Split(everyone, everyone)] if self.protocol.out_of_bag else []
        return [*self._outer, *(fold for folds in self._inner for fold in folds), *whole]

    def result(self, sample: Sample, fits: Sequence[Fit]) -> Result:
        """Assemble one classifier's fits, given in the order of `splits`."""
        remaining = iter(fits)
        outer = [next(remaining) for _ in self._outer]
        calibrations = [
            self._calibration(folds, [next(remaining) for _ in folds]) for folds in self._inner
        ]
        whole = next(remaining, Fit())
        failures = [fit.failure for fit in outer if fit.failure]
        if 2 * len(failures) > len(outer):
            commonest = Counter(failures).most_common(1)[0][0]
            raise PipelineFailed(f"{len(failures)} of {len(outer)} fits failed: {commonest}")
        return Result(
            cases=self.cases,
            protocol=self.protocol,
            splits_fingerprint=self._fingerprint,
            failures=np.array([fit.failure for fit in outer]),
            predictions=self._predictions(outer, dict(enumerate(calibrations))),
            apparent_score=whole.scores,
            apparent_decision=whole.decisions,
            features=np.array(sample.features, dtype=str),
            selection=_selection([fit for fit in outer if not fit.failure], whole, sample),
            quality=sample.quality,
        )

    @cached_property
    def _outer(self) -> list[Split]:
        return self.protocol.splits(self.cases)

    @cached_property
    def _inner(self) -> list[list[Split]]:
        count = self.protocol.calibrated(len(self._outer)) if self.calibrate else 0
        rng = np.random.default_rng([self.protocol.seed, 2])
        return [
            inner_folds(self.cases, s.train, _CALIBRATION_FOLDS, rng) for s in self._outer[:count]
        ]

    @cached_property
    def _fingerprint(self) -> str:
        cases, parts = self.cases, (rows for s in self._outer for rows in (s.train, s.test))
        return digest(
            type(self.protocol).__name__, cases.ids.tolist(), cases.y, cases.groups, *parts
        )

    def _calibration(self, folds: list[Split], fits: list[Fit]) -> Calibration | None:
        scored = [(fold, fit) for fold, fit in zip(folds, fits, strict=True) if not fit.failure]
        y = self.cases.y[[case for fold, _ in scored for case in fold.test]]
        if len(np.unique(y)) < 2:
            return None
        return Calibration.learn(np.concatenate([fit.scores for _, fit in scored]), y)

    def _predictions(
        self, fits: list[Fit], calibrations: dict[int, Calibration | None]
    ) -> Predictions:
        uncalibrated = Calibration(np.nan, np.nan, np.nan, np.nan)
        columns = []
        for index, (split, fit) in enumerate(zip(self._outer, fits, strict=True)):
            if not fit.failure:
                calibration = calibrations.get(index) or uncalibrated
                columns.append(
                    (
                        np.full(len(split.test), index),
                        split.test,
                        fit.scores,
                        fit.decisions,
                        calibration.probability(fit.scores),
                        fit.scores >= calibration.balanced_threshold,
                        fit.scores >= calibration.sensitive_threshold,
                    )
                )
        return Predictions(*map(np.concatenate, zip(*columns, strict=True)))


def _selection(fits: list[Fit], whole: Fit, sample: Sample) -> Selection:
    choices = [fit.choice for fit in fits]
    kept = np.concatenate([choice.columns for choice in choices])
    return Selection(
        sizes=np.array([fit.size for fit in fits]),
        frequency=np.bincount(kept, minlength=len(sample.features) if kept.size else 0) / len(fits),
        curve=_mean_curve([choice.curve for choice in choices]),
        history=_mean_curve([choice.history for choice in choices]),
        fitness=np.concatenate([choice.history[-1:] for choice in choices]),
        columns=whole.choice.columns,
    )


def _mean_curve(curves: list[Floats]) -> Floats:
    """A curve that ends early stays at its last value."""
    if not (curves := [curve for curve in curves if curve.size]):
        return np.empty(0)
    longest = max(map(len, curves))
    return np.mean([np.pad(curve, (0, longest - len(curve)), "edge") for curve in curves], axis=0)
