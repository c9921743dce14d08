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


def resample(cases: Cases, repeats: int, rng: np.random.Generator) -> list[Split]:
    """Draw each class's groups with replacement, and test on those that were never drawn."""
    strata = _by_class(cases)
    deck, sizes = np.concatenate(strata), np.array([len(groups) for groups in strata])
    first, last = np.repeat([sizes.cumsum() - sizes, sizes.cumsum()], sizes, axis=1)
    draws = deck[rng.integers(first, last, (repeats, len(deck)))]
    counts = (np.bincount(drawn, minlength=len(deck))[cases.groups] for drawn in draws)
    return [Split(np.arange(len(cases)).repeat(n), np.flatnonzero(n == 0)) for n in counts]


def deal(cases: Cases, folds: int, rng: np.random.Generator) -> list[Split]:
    """Deal the shuffled groups of one class, then of the other, round the folds."""
    deck = np.concatenate([rng.permutation(groups) for groups in _by_class(cases)])
    fold_of_case = np.argsort(deck)[cases.groups] % folds
    return [testing(fold_of_case == fold) for fold in range(min(folds, len(deck)))]


def set_aside(cases: Cases, share: float, rng: np.random.Generator) -> Split:
    """Test on a share of each class's groups."""
    aside = [rng.permutation(groups)[: round(share * len(groups))] for groups in _by_class(cases)]
    return testing(np.isin(cases.groups, np.concatenate(aside)))


def leave_out_each(cases: Cases, rng: np.random.Generator) -> list[Split]:
    """Test on each group, and train without it and without a random group of the other class.

    Otherwise the tested class is always one short in training, which tilts every score the wrong
    way: pooled over pure noise, they give an AUC below 0.5.
    """
    strata = _by_class(cases)
    absent = np.eye(cases.groups.max() + 1, dtype=bool)
    for tested, others in zip(strata, reversed(strata), strict=True):
        if tested is not others:
            absent[tested, np.resize(rng.permutation(others), len(tested))] = True
    return [
        Split(np.flatnonzero(~out[cases.groups]), np.flatnonzero(cases.groups == group))
        for group, out in enumerate(absent)
    ]


def inner_folds(cases: Cases, train: Integers, folds: int, rng: np.random.Generator) -> list[Split]:
    """Folds of a training part. The repeats of a bootstrap sample are tested once."""
    return [
        Split(train[fold.train], np.unique(train[fold.test]))
        for fold in deal(cases.take(train), folds, rng)
    ]


def _by_class(cases: Cases) -> list[Integers]:
    """The groups without a case of the rarer class, and those with one.

    A group that would stand alone joins the rest, as a bootstrap could never leave it out.
    """
    holders = [np.bincount(cases.groups, cases.y == label) > 0 for label in (1, 0)]
    rare = min(holders, key=np.count_nonzero)
    strata = [np.flatnonzero(~rare), np.flatnonzero(rare)]
    return strata if min(map(len, strata)) > 1 else [np.arange(len(rare))]
