import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA

from bench_methods.classifiers import FLDA
from bench_methods.error632 import error_632plus
from bench_methods.sample import Sample
from bench_methods.selectors import MRMR, PCA, Lasso, TTest, sizing


def fisher():
    return LDA(solver="lsqr", priors=[0.5, 0.5])


@pytest.mark.parametrize(
    ("apparent", "out_of_bag", "no_information", "expected"),
    [
        (0.1, 0.3, 0.5, 0.1 + 0.2 * 0.632 / 0.816),
        (0.0, 0.7, 0.5, 0.5),
        (0.2, 0.1, 0.5, 0.368 * 0.2 + 0.632 * 0.1),
        (0.6, 0.7, 0.5, 0.368 * 0.6 + 0.632 * 0.5),
        (0.5, 0.5, 0.5, 0.5),
    ],
)
def test_632plus_by_hand(apparent, out_of_bag, no_information, expected):
    assert error_632plus(apparent, out_of_bag, no_information) == pytest.approx(expected)


def test_bootstrap_curve_matches_ipred(shared, wdbc, monkeypatch):
    """ipred's discriminant weighs the classes by their sizes, so it stands in for ours."""

    def scores(train, X, _):
        train = train[train.rows]
        models = {m: LDA().fit(train.X[:, :m], train.y) for m in (10, 30)}
        columns = [model.decision_function(X[:, :m]) for m, model in models.items()]
        return np.repeat(np.transpose(columns), [10, 20], axis=1)

    monkeypatch.setattr(sizing, "nested_scores", scores)
    samples = np.loadtxt(shared / "reference/boot_indices.csv", delimiter=",", dtype=int)
    results = json.loads((shared / "reference/boot632plus_ipred.json").read_text())["results"]
    curve = sizing.bootstrap_curve(wdbc[0], wdbc[1] == 1, samples, 0)
    assert_allclose(curve[[9, 29]], [result["err632plus"] for result in results[1:]], rtol=1e-9)


def test_size_by_bootstrap_matches_a_scikit_learn_loop(cohort, resample):
    X, y = cohort(50, 7, shift=0.8)
    samples = [resample(50, seed) for seed in range(8)]
    selector = TTest(max_k=2, shrinkage=0).size_by_bootstrap(X, y, samples)
    expected = []
    for size in range(1, 8):
        kept = X[:, selector.order_[:size]]
        wrong = np.ma.masked_all((len(samples), 50))
        for replicate, rows in enumerate(samples):
            wrong[replicate] = fisher().fit(kept[rows], y[rows]).predict(kept) != y
            wrong[replicate, rows] = np.ma.masked
        calls = fisher().fit(kept, y).predict(kept)
        chance = np.mean(calls[:, None] != y)
        expected.append(error_632plus(np.mean(calls != y), wrong.mean(axis=0).mean(), chance))
    assert_allclose(selector.curve_, expected)
    assert selector.transform(X).shape[1] == selector.k_ == np.argmin(expected) + 1


def test_size_by_bootstrap_keeps_a_given_k_and_takes_collinear_columns(cohort, resample):
    X, y = cohort(20, 15)
    selector = MRMR(k=3, shrinkage=0).size_by_bootstrap(np.hstack([X, X]), y, [resample(20)])
    assert selector.k_ == 3
    assert np.isfinite(selector.curve_).tolist() == [True] * 30


def test_size_by_bootstrap_needs_a_usable_sample(cohort):
    X, y = cohort(20, 3)
    with pytest.raises(ValueError, match="samples"):
        TTest().size_by_bootstrap(X, y, [np.flatnonzero(y)])


@pytest.mark.parametrize("selector", [MRMR, PCA, TTest, Lasso])
def test_inner_curve_matches_refitting_at_every_size(selector, cohort, resample):
    X, y = cohort(60, 8, shift=0.8)
    rows = resample(60)
    X, y = X[rows], y[rows]
    sample = Sample.of(X, y == 1, rows)
    squares = np.zeros((5, len(sample.y)))
    for train, test in sample.folds():
        part = sample[train][sample[train].rows]
        for size in range(1, 6):
            kept = selector(k=size).fit(part.X, part.y)
            model = FLDA(shrinkage=0.2).fit(kept.transform(part.X), part.y)
            probability = model.predict_proba(kept.transform(sample.X[test]))[:, 1]
            squares[size - 1, test] = (probability - sample.y[test]) ** 2
    squares, positive = squares[:, sample.rows], sample.y[sample.rows]
    expected = (squares[:, positive].mean(axis=1) + squares[:, ~positive].mean(axis=1)) / 2
    fitted = selector(max_k=5, shrinkage=0.2).fit(X, y, groups=rows)
    assert_allclose(fitted.curve_, expected)
    assert fitted.k_ == expected.argmin() + 1


def test_curve_on_noise_is_at_chance_unless_patients_are_split(cohort):
    honest, split = [], []
    for seed in range(6):
        X, y = cohort(40, 300, informative=0, prevalence=0.5, seed=seed)
        patients = np.repeat(np.arange(40), 3)
        X = X[patients] + np.random.default_rng(seed).normal(scale=0.01, size=(120, 300))
        honest.append(TTest(sizing="error").fit(X, y[patients], groups=patients).curve_[-1])
        split.append(TTest(sizing="error").fit(X, y[patients]).curve_[-1])
    assert np.mean(honest) == pytest.approx(0.5, abs=0.1)
    assert np.mean(split) < 0.1
