"""Ways to divide cases that keep every group whole and both classes in proportion."""

from dataclasses import dataclass

import numpy as np

from bench.evaluation.cases import Cases
from bench_methods.arrays import Integers, Mask


@dataclass(frozen=True, eq=False)
class Split:
    """Indices of cases. In a bootstrap sample, `train` repeats some."""

    train: Integers
    test: Integers


def testing(tested: Mask) -> Split:
    return Split(np.flatnonzero(~tested), np.flatnonzero(tested))


def resample(cases: Cases, rng: np.random.Generator) -> Split:
    """Draw each class's groups with replacement, and test on those that were never drawn."""
    drawn = np.concatenate([rng.choice(groups, len(groups)) for groups in _by_class(cases)])
    times = np.bincount(drawn, minlength=len(cases.strata))[cases.groups]
    return Split(np.repeat(np.arange(len(cases)), times), np.flatnonzero(times == 0))


def deal(cases: Cases, folds: int, rng: np.random.Generator) -> list[Split]:
    """Deal the shuffled groups of one class, then of the other, round the folds."""
    deck = np.concatenate([rng.permutation(groups) for groups in _by_class(cases)])
    fold_of_case = np.argsort(deck)[cases.groups] % folds
    return [testing(fold_of_case == fold) for fold in range(min(folds, len(deck)))]


def set_aside(cases: Cases, share: float, rng: np.random.Generator) -> Split:
    """Test on a share of each class's groups."""
    aside = [rng.permutation(groups)[: round(share * len(groups))] for groups in _by_class(cases)]
    return testing(np.isin(cases.groups, np.concatenate(aside)))


def inner_folds(cases: Cases, train: Integers, folds: int, rng: np.random.Generator) -> list[Split]:
    """Folds of a training part. The repeats of a bootstrap sample are tested once."""
    return [
        Split(train[fold.train], np.unique(train[fold.test]))
        for fold in deal(cases.take(train), folds, rng)
    ]


def _by_class(cases: Cases) -> list[Integers]:
    return [np.flatnonzero(cases.strata == label) for label in np.unique(cases.strata)]
