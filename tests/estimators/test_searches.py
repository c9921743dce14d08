from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from bench_methods.classifiers import FLDA
from bench_methods.sample import Sample
from bench_methods.selectors import Genetic, Immune
from bench_methods.selectors.affinity import Affinity
from bench_methods.selectors.fold_fitness import FoldFitness

SUBSETS = [np.array(subset) for subset in ([0], [1, 4], [0, 2, 3, 5], range(6))]


def affinity(sample, kernel="rbf", contrast="difference"):
    random = np.random.default_rng(0)
    return Affinity(sample, random, kernel=kernel, sigma=2.5, degree=3, contrast=contrast)


def slow_affinity(X, y, groups, kernel, contrast):
    if kernel == "rbf":
        K = np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / (2 * 2.5**2))
    elif contrast == "ratio":
        K = (X @ X.T + 1) ** 3
    else:
        K = (X @ X.T + 2.5**2) ** 3
        K /= np.sqrt(np.outer(K.diagonal(), K.diagonal()))
    squared = K.diagonal()[:, None] - 2 * K + K.diagonal()
    positives, apart = y[:, None] + y, groups[:, None] != groups
    negative, between, positive = (squared[apart & (positives == n)].mean() for n in range(3))
    within = (negative + positive) / 2
    return between - within if contrast == "difference" else between / within


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
@pytest.mark.parametrize("contrast", ["difference", "ratio"])
@pytest.mark.parametrize("cases", [32, 45])
def test_affinity_matches_its_definition(kernel, contrast, cases, cohort):
    X, y = cohort(cases, 6)
    rows = np.r_[:cases, :10, :3]
    X, y, groups = X[rows], y[rows], rows // 2
    expected = [slow_affinity(X[:, subset], y, groups, kernel, contrast) for subset in SUBSETS]
    found = affinity(Sample.of(X, y == 1, groups), kernel, contrast)(SUBSETS)
    assert_allclose(found, expected, rtol=1e-4, atol=1e-5)


def test_affinity_of_a_tall_table_is_close_on_a_share_of_the_pairs(cohort):
    X, y = cohort(700, 6)
    X, y = X[y.argsort()], np.sort(y)
    expected = [slow_affinity(X[:, s], y, np.arange(700), "rbf", "difference") for s in SUBSETS]
    assert_allclose(affinity(Sample.of(X, y == 1))(SUBSETS), expected, atol=0.01)


@pytest.mark.parametrize("classifier", [FLDA(), FLDA(shrinkage=0), GaussianNB()], ids=repr)
def test_fold_fitness_is_the_auc_of_refitted_classifiers(classifier, cohort, resample):
    X, y = cohort(90, 6, shift=0.7)
    rows = resample(90)
    X[:, 0] = X[:, 0].round()
    sample = Sample.of(X[rows], y[rows] == 1, rows)
    expected = []
    for subset in SUBSETS[1:]:
        aucs, pairs = [], []
        for train, test in sample.folds():
            train, test = (sample[part][sample[part].rows] for part in (train, test))
            model = classifier.fit(train.X[:, subset], train.y)
            aucs.append(roc_auc_score(test.y, model.predict_proba(test.X[:, subset])[:, 1]))
            pairs.append(test.y.sum() * (~test.y).sum())
        expected.append(np.average(aucs, weights=pairs) - 0.01 * len(subset))
    assert_allclose(FoldFitness(sample, classifier, 0.01)(SUBSETS[1:]), expected)


def test_fold_fitness_counts_a_tie_as_half(cohort):
    _, y = cohort(30, 1)
    sample = Sample.of(np.zeros((30, 1)), y == 1, np.arange(30))
    assert FoldFitness(sample, FLDA(), 0)(SUBSETS[:1]).tolist() == [0.5]


def test_the_fast_discriminant_leads_to_the_same_subset(cohort):
    X, y = cohort(50, 8, shift=0.7)
    fast, slow = (
        Genetic(fitness=fitness, population=6, generations=3).fit(X, y)
        for fitness in ("flda", make_pipeline(FLDA()))
    )
    assert_allclose(fast.history_, slow.history_)
    assert_array_equal(fast.support_, slow.support_)


@pytest.mark.parametrize("search", [Genetic, Immune])
def test_recovers_a_few_columns_among_hundreds(search, cohort):
    successes = 0
    for seed in range(5):
        X, y = cohort(200, 200, informative=5, shift=0.8, prevalence=0.5, seed=seed)
        support = search(random_state=seed).fit(X, y).get_support()
        successes += support[:5].sum() >= 4 and support.sum() <= 20
    assert successes >= 4


@pytest.mark.parametrize("search", [Genetic, Immune])
def test_reaches_the_optimum_of_a_small_problem(search, cohort):
    X, y = cohort(60, 10, shift=0.6)
    subsets = [np.array(subset) for subset in combinations(range(10), 3)]
    scores = affinity(Sample.of(X, y == 1).standardised())(subsets)
    found = search(k=3, sigma=2.5).fit(X, y)
    assert_array_equal(found.get_support(indices=True), subsets[scores.argmax()])
    assert found.fitness_ == pytest.approx(scores.max(), rel=1e-4)
    assert found.n_evaluations_ <= len(subsets)


@pytest.mark.parametrize("search", [Genetic, Immune])
def test_is_seeded_and_never_loses_its_best(search, cohort):
    X, y = cohort(40, 80, informative=20)
    first, again, other = (search(max_k=4, random_state=seed).fit(X, y) for seed in (1, 1, 2))
    assert_array_equal(first.history_, again.history_)
    assert not np.array_equal(first.history_, other.history_)
    assert (np.diff(first.history_) >= 0).all()
    assert first.k_ == 4


def test_stops_after_its_patience(cohort):
    assert len(Immune(patience=3, tolerance=0).fit(*cohort(20, 1)).history_) == 4


def test_weighted_mutation_spares_what_the_best_agree_on():
    best = np.array([[1, 1, 0, 0], [1, 0, 0, 0]], dtype=bool)
    assert_allclose(Immune()._rates(best), [0.008, 0.016, 0.25, 0.25])
    assert_allclose(Immune(absent_rate=1)._rates(best), [0.008, 0.016, 1, 1])
    assert Immune(mutation="plain")._rates(best) == 0.008
