"""The rows for selectors and classifiers."""

import shutil
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.datasets import load_breast_cancer

from bench_methods.classifiers import FLDA, LADTree
from bench_methods.sample import Sample
from bench_methods.selectors import MRMR, Genetic
from benchmarks.peers.clock import best
from benchmarks.peers.environments import CURRENT, LEGACY
from benchmarks.peers.rows import Row, Times, Unavailable, agree, require
from benchmarks.peers.workloads import INFORMATIVE, table

THESIS = 638, 524
"""The cases and features of Muñoz Meza (2014)."""

WEKA = Path("/usr/share/java/weka.jar")


def mrmr(cases: int, columns: int) -> Times:
    X, y = table(cases, columns)
    peer = CURRENT.call("ranking.top", X=X, y=y, k=50)
    seconds, selector = best(lambda: MRMR(k=50).fit(X, y))
    found = np.isin(range(INFORMATIVE), np.intersect1d(selector.order_, peer["order"]))
    check = require(found.all(), f"both keep the {INFORMATIVE} informative columns")
    return Times(seconds, peer["seconds"], f"Different criteria; {check}")


def error_curve() -> Times:
    X, y = table(*THESIS)
    samples = list(np.random.default_rng(0).integers(len(y), size=(500, len(y))))
    few, sizes = samples[:10], np.linspace(1, X.shape[1], 15).round().astype(int)
    selector = MRMR(shrinkage=0)
    curve = selector.size_by_bootstrap(X, y, few).curve_
    peer = CURRENT.call("curve.errors", X=X[:, selector.order_], y=y, samples=few, sizes=sizes)
    seconds, _ = best(partial(selector.size_by_bootstrap, X, y, samples))

    # With more columns than distinct cases the discriminant is not unique, and the solvers part.
    unique = sizes <= min(len(np.unique(rows)) for rows in few) - 2
    what = f"Errors at {unique.sum()} sizes up to {sizes[unique][-1]}"
    check = agree(what, curve[sizes[unique] - 1], peer["errors"][unique], 1e-9)
    a_curve = np.interp(np.arange(1, X.shape[1] + 1), sizes, peer["seconds_a_fit"]).sum()
    return Times(seconds, a_curve * (len(samples) + 1), f"{check}; peer extrapolated")


def genetic() -> Times:
    """Seconds for each distinct subset that a whole search scores."""
    X, y = load_breast_cancer(return_X_y=True)
    tested = np.array([test for _, test in Sample.of(X, y == 1).folds()])
    effort = {"population": 100, "generations": 10}
    # The peer's first subsets hold half of the columns on average, so these do too.
    search = Genetic(fitness=FLDA(shrinkage=0), penalty=0, initial_size=15).set_params(**effort)
    winner = search.fit(X, y).get_support()
    peer = LEGACY.call("genetic.search", X=X, y=y, tested=tested, probe=winner, **effort)
    seconds, _ = best(partial(search.fit, X, y))
    pairs = (tested @ y) * (tested @ (1 - y))
    fitness = np.average(peer["probe_aucs"], weights=pairs)
    check = agree("AUCs of bench's winner", search.fitness_, fitness, 1e-9)
    return Times(seconds / search.n_evaluations_, peer["seconds"] / peer["evaluations"], check)


def ladtree() -> Times:
    if not (WEKA.exists() and shutil.which("java")):
        raise Unavailable("Debian's `weka` package is not installed")
    X, y = table(*THESIS)
    peer = CURRENT.call("weka.ladtree", jar=str(WEKA), X=X, y=y, iterations=10)
    seconds, tree = best(lambda: LADTree(10).fit(X, y))
    check = agree("Probabilities", tree.predict_proba(X), peer["probabilities"], 1e-9)
    return Times(seconds, peer["seconds"], check)


ROWS = (
    Row("mrmr", "mrmrs", 5, partial(mrmr, *THESIS)),
    Row("mrmr_wide", "mrmrs", 5, partial(mrmr, 600, 5000)),
    Row("mrmr_tall", "mrmrs", 5, partial(mrmr, 6000, 524)),
    Row("error_curve", "scikit-learn", 1000, error_curve),
    Row("ga", "sklearn-genetic", 100, genetic),
    Row("ladtree", "Weka", 20, ladtree),
)
