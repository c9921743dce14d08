"""The simulation measures the product, and a small run of it holds the error rates."""

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

import bench
from bench_methods.classifiers import FLDA, KNN
from bench_methods.selectors import TTest
from benchmarks.simulation.__main__ import simulate
from benchmarks.simulation.models import Batch, Model
from benchmarks.simulation.scenarios import Scenario
from benchmarks.simulation.tables import markdown
from benchmarks.simulation.trial import verdicts

SMALL = Scenario("small", 30, 0.45, own=8, views=3, skewed=True, pipelines=4)


@pytest.mark.parametrize(
    ("model", "estimator"),
    [(Model(), make_pipeline(TTest(k=5), FLDA())), (Model(k=8), FLDA()), (Model(knn=True), KNN())],
    ids=["selection", "flda", "knn"],
)
@pytest.mark.parametrize(
    "protocol", [bench.Bootstrap(10), bench.KFold(3, 2), bench.LeaveOneOut()], ids=str
)
def test_the_fast_models_give_the_products_results(model, estimator, protocol):
    draw = SMALL.cohort(np.random.default_rng(0))
    cases, X = draw.cases, draw.tables[0]
    fast = Batch.of(cases, protocol).evaluate(model, X)
    real = bench.evaluate(estimator, X, cases.y, groups=cases.patients, protocol=protocol)
    assert fast.splits_fingerprint == real.splits_fingerprint
    for name in ("split", "case", "score", "decision"):
        np.testing.assert_allclose(*(getattr(r.predictions, name) for r in (fast, real)), atol=1e-8)
    for name in ("aucs", "auc_low", "auc_high", "apparent_score", "error_632plus"):
        np.testing.assert_allclose(getattr(fast, name), getattr(real, name), atol=1e-8)


def test_the_outcomes_are_those_that_a_user_would_read():
    draw = Scenario("mixed", 100, leader=3, pipelines=4).cohort(np.random.default_rng(0))
    batch = Batch.of(draw.cases, bench.Bootstrap(30))
    results = [batch.evaluate(Model(), X) for X in draw.tables]
    named = {str(index): result for index, result in enumerate(results)}
    everything = bench.compare(named)
    alone = [
        bench.compare({a: named[a], b: named[b]}).pairs.different.item()
        for a, b in zip(everything.pairs.a, everything.pairs.b, strict=True)
    ]
    outcomes = verdicts(results, SMALL)
    assert 0 < outcomes["one pair"] == np.mean(alone) < 1
    assert outcomes["any pair"] == everything.pairs.different.any()
    assert outcomes["kept"] == everything.table.could_be_best.mean()


def test_equally_good_pipelines_are_seldom_told_apart_though_the_rank_test_does():
    protocols = ["bootstrap", "kfold", "loo", "holdout", "site", "external"]
    outcomes = simulate(Scenario("equal", 80, pipelines=8), protocols, 30, seed=0)
    means = outcomes.groupby("protocol")[["one pair", "covered", "width"]].mean()
    assert (means["one pair"] < 0.09).all()
    assert (means["covered"] > 0.9).all()
    assert means.width["bootstrap"] < 0.33
    assert outcomes["rank test"].mean() > 0.5
    assert "| equal |" in markdown(outcomes)


def test_a_real_difference_is_mostly_found():
    outcomes = simulate(Scenario("lead", 200, leader=1.8, pipelines=2), ["bootstrap"], 20, seed=0)
    assert outcomes.power.mean() > 0.5
