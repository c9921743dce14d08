"""All that an evaluation leaves behind. Every figure is derived from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bench.evaluation.cases import Cases, Texts
from bench.evaluation.protocols import Protocol
from bench_methods.arrays import Floats, Integers, Mask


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
