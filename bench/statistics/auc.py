"""The area under the ROC curve."""

import numpy as np

from bench_methods.arrays import Floats, Integers


def auc(score: Floats, y: Integers) -> float:
    """The chance that a positive case outscores a negative one, a tie counting half.

    >>> auc(np.array([0.1, 0.4, 0.4, 0.8]), np.array([0, 0, 1, 1]))
    0.875
    """
    return float(aucs_by_part(score, y, np.zeros_like(y), 1)[0])


def aucs_by_part(score: Floats, y: Integers, part: Integers, n_parts: int) -> Floats:
    """The AUC within each part; NaN where a part is empty or lacks a class."""
    counts = _class_counts(y, part, n_parts)
    wins = np.bincount(part, y * _wins(score, y, part, counts), n_parts)
    pairs = counts.prod(axis=1)
    return wins / np.where(pairs > 0, pairs, np.nan)


def placements(score: Floats, y: Integers, part: Integers) -> Floats:
    """Each case's own AUC against the other class in its part, which must hold both."""
    counts = _class_counts(y, part, part.max(initial=0) + 1)
    return _wins(score, y, part, counts) / counts.ravel()[2 * part + 1 - y]


def _class_counts(y: Integers, part: Integers, n_parts: int) -> Integers:
    return np.bincount(2 * part + y, minlength=2 * n_parts).reshape(-1, 2)


def _wins(score: Floats, y: Integers, part: Integers, counts: Integers) -> Floats:
    """For each case, how many of the other class in its part lie on the right side of it."""
    order = np.argsort(score)
    # A stable sort of short integers is a radix sort, several times faster than `lexsort`.
    order = order[np.argsort(part[order].astype(np.min_scalar_type(len(counts))), kind="stable")]
    score, y, part = score[order], y[order], part[order]
    tie = np.zeros(len(y), np.intp)
    np.cumsum((score[1:] != score[:-1]) | (part[1:] != part[:-1]), out=tie[1:])
    tied = _class_counts(y, tie, tie.max(initial=0) + 1)
    rival = 1 - y
    below = (tied.cumsum(axis=0) - tied / 2).ravel()[2 * tie + rival]
    below -= (counts.cumsum(axis=0) - counts).ravel()[2 * part + rival]
    wins = np.empty(len(y))
    wins[order] = np.where(y, below, counts[part, 1] - below)
    return wins
