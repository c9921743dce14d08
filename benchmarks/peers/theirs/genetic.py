"""A genetic search by sklearn-genetic."""

import random

import numpy as np
from genetic_selection import GeneticSelectionCV
from sklearn.model_selection import PredefinedSplit, cross_val_score

from benchmarks.peers.clock import once
from benchmarks.peers.theirs import Array, Outputs
from benchmarks.peers.theirs.discriminant import discriminant


def search(
    X: Array, y: Array, tested: Array, probe: Array, population: int, generations: int
) -> Outputs:
    """`tested` holds each fold's test rows. `probe` is a subset to score, which also warms up."""
    fitness = {"cv": PredefinedSplit(tested.argmax(axis=0)), "scoring": "roc_auc"}
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    aucs = cross_val_score(discriminant(), X[:, probe], y, **fitness)
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 (it draws from the global generators)
    selector = GeneticSelectionCV(
        discriminant(), n_population=population, n_generations=generations, caching=True, **fitness
    )
    seconds, _ = once(lambda: selector.fit(X, y))
    return {"seconds": seconds, "evaluations": len(selector.scores_cache), "probe_aucs": aucs}
