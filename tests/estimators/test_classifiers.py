import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.stats import multivariate_normal, zscore
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from bench_methods.classifiers import ANN, FLDA, GMM, KNN, LADTree


def test_plain_flda_is_lda_with_equal_priors(wdbc, resample):
    X, y = wdbc
    rows = resample(len(y))
    twin = LinearDiscriminantAnalysis(solver="lsqr", priors=[0.5, 0.5]).fit(X[rows], y[rows])
    scores = FLDA(shrinkage=0).fit(X[rows], y[rows]).decision_function(X)
    assert_allclose(scores, twin.decision_function(X), atol=1e-4)


@pytest.mark.parametrize("columns", [5, 60])
def test_flda_shrinks_towards_the_diagonal(columns, cohort):
    X, y = cohort(30, columns)
    X *= np.arange(1, columns + 1)
    negatives, positives = X[y == 0], X[y == 1]
    S = (np.cov(negatives.T, bias=True) + np.cov(positives.T, bias=True)) / 2
    share = columns / (columns + 30)
    S = (1 - share) * S + share * np.diag(S.diagonal())
    direction = np.linalg.solve(S, positives.mean(axis=0) - negatives.mean(axis=0))
    expected = (X - (positives.mean(axis=0) + negatives.mean(axis=0)) / 2) @ direction
    assert_allclose(FLDA().fit(X, y).decision_function(X), expected)


def test_flda_uses_a_column_that_is_the_label(cohort):
    X, y = cohort(30, 3, informative=0)
    X[:, 1] = y
    assert_array_equal(FLDA().fit(X, y).predict(X), y)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_knn_on_balanced_classes_only_breaks_the_ties_of_the_plain_vote(metric, cohort):
    X, y = cohort(60, 4, shift=0.7, prevalence=0.5)
    new, _ = cohort(600, 4, seed=1)
    votes = KNeighborsClassifier(7, metric=metric).fit(X, y).predict_proba(new)[:, 1]
    scores = KNN(7, metric=metric).fit(X, y).decision_function(new)
    assert_array_equal(scores > 0, votes > 0.5)
    assert (np.diff(votes[scores.argsort()]) >= 0).all()


def test_knn_counts_copies_as_one_neighbour_and_takes_too_many_neighbours(cohort):
    X, y = cohort(10, 2)
    doubled = KNN(3).fit(np.vstack([X, X]), np.r_[y, y])
    assert_allclose(doubled.decision_function(X + 0.1), KNN(3).fit(X, y).decision_function(X + 0.1))
    assert KNN(50).fit(X, y).n_neighbors_ == 9


@pytest.mark.parametrize("classifier", [ANN(), GMM(), KNN()], ids=repr)
def test_learns_what_no_line_can(classifier):
    random = np.random.default_rng(0)
    corners = random.choice([-1, 1], size=(500, 2))
    X, y = corners + random.normal(scale=0.4, size=(500, 2)), corners.prod(axis=1) > 0
    scores = classifier.fit(X[:200], y[:200]).decision_function(X[200:])
    assert roc_auc_score(y[200:], scores) > 0.95


@pytest.mark.parametrize("columns", [4, 30])
def test_ann_descends_to_a_minimum_of_its_loss(columns, cohort):
    X, y = cohort(40, columns)
    inputs, importance = zscore(X) / np.sqrt(columns), np.where(y, 20 / 16, 20 / 24)

    def loss(weights):
        hidden = weights[:-3].reshape(2, columns + 1)
        scores = np.tanh(inputs @ hidden[:, :-1].T + hidden[:, -1]) @ weights[-3:-1] + weights[-1]
        return importance @ np.log1p(np.exp((1 - 2 * y) * scores)) + weights @ weights / 2

    network = ANN(hidden_units=2).fit(X, y)
    assert network.history_[-1] == pytest.approx(loss(network.weights_))
    assert network.history_[-1] == pytest.approx(minimize(loss, network.weights_).fun, rel=2e-3)
    assert (np.diff(network.history_) < 0).all()


def test_gmm_of_one_component_and_no_prior_is_two_gaussians(cohort):
    X, y = cohort(200, 3)
    X[y == 1] *= 2
    negative, positive = (
        multivariate_normal(X[y == c].mean(axis=0), np.cov(X[y == c].T, bias=True)).logpdf(X)
        for c in (0, 1)
    )
    scores = GMM(n_components=1, prior=1e-3).fit(X, y).decision_function(X)
    assert_allclose(scores, positive - negative, atol=0.01)


@pytest.mark.parametrize("columns", [5, 60])
def test_gmm_with_an_overwhelming_prior_is_flda(columns, cohort):
    X, y = cohort(30, columns)
    new, _ = cohort(30, columns, seed=1)
    scores = GMM(prior=1e9).fit(X, y).decision_function(new)
    assert_allclose(scores, FLDA().fit(X, y).decision_function(new), atol=1e-5)


@pytest.mark.parametrize("iterations", [1, 3, 10])
def test_ladtree_matches_weka(iterations, shared, wdbc):
    X, y = wdbc
    expected = pd.read_csv(shared / "reference/ladtree_wdbc.csv")[f"p_malignant_B{iterations}"]
    found = LADTree(iterations).fit(X[::2], y[::2]).predict_proba(X[1::2])[:, 1]
    assert_allclose(found, expected, rtol=0, atol=1e-9)


def test_ladtree_counts_copies_as_it_counts_separate_cases(cohort, resample):
    X, y = (part[resample(80)] for part in cohort(80, 3, shift=0.7))
    # Noise in a last column keeps the copies apart, and is too faint to be worth a test.
    apart = np.column_stack([X, X[:, 0] + 1e-9 * np.arange(80)])
    assert_allclose(LADTree(5).fit(X, y).values_, LADTree(5).fit(apart, y).values_)


def test_ladtree_prints_itself_and_adds_up_a_repeated_test():
    X = pd.DataFrame({"area": [1.0, 2.0, 3.0, 4.0]})
    tree = LADTree(2).fit(X, [0, 0, 1, 1])
    value = 1 + (1 + np.exp(-2)) / 2
    assert str(tree).splitlines() == [
        "root: 0",
        f"|  (1) area < 2.5: -{value:.3f}",
        f"|  (1) area >= 2.5: +{value:.3f}",
    ]


def test_ladtree_stops_when_no_test_helps():
    assert LADTree().fit(np.ones((4, 2)), [0, 1, 0, 1]).tests_ == ()


def test_ladtree_parts_neighbouring_floats():
    X = [[1.0], [np.nextafter(1, 2)]]
    assert LADTree().fit(X, [0, 1]).predict(X).tolist() == [0, 1]
