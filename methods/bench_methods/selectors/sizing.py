"""The error of Fisher's discriminant on the first 1, 2, 3... features of a ranking."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from scipy.special import expit

from bench_methods.arrays import Floats, Integers, Mask
from bench_methods.classifiers.flda import Scatter, Shrinkage, shrinkage_for
from bench_methods.error632 import error_632plus
from bench_methods.sample import Sample
from bench_methods.scaling import moments, rescale

Ranking: TypeAlias = Callable[[Floats], Floats]
"""Maps a table to its features, best first."""


def _error(scores: Floats, cases: Sample) -> Floats:
    return cases.counts @ ((scores > 0) != cases.y[:, None]) / cases.counts.sum()


def _brier(scores: Floats, cases: Sample) -> Floats:
    return cases.weights @ (expit(scores) - cases.y[:, None]) ** 2


CRITERIA = {"brier": _brier, "error": _error}


def inner_curve(
    sample: Sample, rank: Callable[[Sample], Ranking], criterion: str, shrinkage: Shrinkage
) -> Floats:
    """The cross-validated error at every size; empty if the sample is too small for a fold.

    Each fold ranks anew, because a ranking of the whole sample has seen the fold's labels.
    """
    scores, tested = [], []
    for train, test in sample.folds():
        part = sample[train]
        features = rank(part)(sample.X)
        features = rescale(features, *moments(features[train], part.counts))
        scores.append(nested_scores(part.with_columns(features[train]), features[test], shrinkage))
        tested.append(np.flatnonzero(test))
    if not scores:
        return np.empty(0)
    sizes = min(fold.shape[1] for fold in scores)
    pooled = np.vstack([fold[:, :sizes] for fold in scores])
    return CRITERIA[criterion](pooled, sample.with_columns(sample.X[:, :0])[np.concatenate(tested)])


def bootstrap_curve(
    features: Floats, y: Mask, samples: Sequence[Integers], shrinkage: Shrinkage
) -> Floats:
    """The .632+ error at every size. A sample that lacks a class is passed over."""
    cohort = Sample(features, y, np.ones(len(y)), np.arange(len(y))).standardised()
    mistakes, trials = np.zeros(features.shape, dtype=np.int32), np.zeros(len(y))
    for rows in samples:
        counts = np.bincount(rows, minlength=len(y)).astype(np.float64)
        drawn = counts > 0
        if y[drawn].any() and not y[drawn].all():
            bag = Sample(cohort.X[drawn], y[drawn], counts[drawn], cohort.groups[drawn])
            calls = nested_scores(bag, cohort.X[~drawn], shrinkage) > 0
            mistakes[~drawn] += calls != y[~drawn, None]
            trials += ~drawn
    if not trials.any():
        raise ValueError("samples must hold one that has both classes and leaves a case out")
    out_of_bag = np.mean(mistakes[trials > 0] / trials[trials > 0, None], axis=0)
    scores = nested_scores(cohort, cohort.X, shrinkage)
    called = np.mean(scores > 0, axis=0)
    no_information = y.mean() * (1 - called) + (1 - y.mean()) * called
    return error_632plus(_error(scores, cohort), out_of_bag, no_information)


def nested_scores(train: Sample, X: Floats, shrinkage: Shrinkage) -> Floats:
    return Scatter.of(train).nested_scores(X, shrinkage_for(shrinkage, *train.X.shape))
