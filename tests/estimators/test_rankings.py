import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import ttest_ind, zscore
from sklearn import decomposition
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import RFE, SelectFromModel, SelectKBest
from sklearn.linear_model import LogisticRegression, lasso_path
from sklearn.metrics import mutual_info_score
from sklearn.preprocessing import Normalizer

from bench_methods.selectors import MRMR, PCA, Lasso, Ranked, TTest


def slow_mrmr(states, y, criterion, size):
    def bits(a, b):
        return mutual_info_score(a, b) / np.log(2)

    relevance = np.array([bits(column, y) for column in states.T])
    order, shared = [relevance.argmax()], []
    while len(order) < size:
        shared.append([bits(column, states[:, order[-1]]) for column in states.T])
        mean = np.mean(shared, axis=0)
        score = relevance - mean if criterion == "difference" else relevance / (mean + 1e-4)
        score[order] = -np.inf
        order.append(score.argmax())
    return order


def test_mrmr_gives_pengs_ranking_of_the_colon_table(shared):
    table = pd.read_csv(shared / "reference/peng_colon.csv")
    X, y = table.drop(columns="class"), table["class"]
    quotient = MRMR(k=10, criterion="quotient").fit(X, y).order_ + 1
    assert quotient.tolist() == [765, 1123, 1772, 286, 467, 377, 513, 1325, 1972, 1412]
    difference = MRMR(k=10).fit(X, y).get_support(indices=True)
    assert difference.tolist() == [512, 764, 1324, 1380, 1411, 1422, 1581, 1670, 1671, 1971]


@pytest.mark.parametrize("criterion", ["difference", "quotient"])
@pytest.mark.parametrize("discretisation", ["median", "sigma"])
def test_mrmr_matches_its_definition(criterion, discretisation, wdbc, resample):
    rows = resample(200)
    X, y = wdbc[0][rows, :15], wdbc[1][rows]
    if discretisation == "median":
        states = np.greater(X, np.median(np.unique(X, axis=0), axis=0))
    else:
        states = np.digitize(zscore(X), [-0.5, 0.5])
    selector = MRMR(k=6, criterion=criterion, discretisation=discretisation).fit(X, y)
    assert selector.order_.tolist() == slow_mrmr(states, y, criterion, 6)


@pytest.mark.parametrize("cases", [1000, 1001])
def test_mrmr_ranks_a_tall_table_as_it_ranks_its_states(cases, cohort):
    X, y = cohort(cases, 140)
    X[:, 1], X[:, 2] = X[:, 1].round(1), 7
    states = np.greater(X, np.median(X, axis=0))
    assert_array_equal(MRMR(k=140).fit(X, y).order_, MRMR(k=140).fit(states, y).order_)


def test_mrmr_sees_a_column_that_is_mostly_at_its_ceiling(cohort):
    X, y = cohort(100, 5, informative=0, prevalence=0.3)
    X[:, 3] = np.where(y, X[:, 3], 10)
    assert MRMR(k=1).fit(X, y).order_.tolist() == [3]


def test_ttest_ranks_as_scipy(wdbc, resample):
    X, y = (part[resample(100)] for part in wdbc)
    t = ttest_ind(X[y == 1], X[y == 0], equal_var=False).statistic
    assert_array_equal(TTest(k=30).fit(X, y).order_, np.argsort(-abs(t)))


@pytest.mark.parametrize("cases", [20, 200])
@pytest.mark.parametrize("standardise", [True, False])
def test_pca_projects_as_scikit_learn(cases, standardise, wdbc, resample):
    X, y = (part[::2][resample(cases)] for part in wdbc)
    columns = zscore(X) if standardise else X / X.std(axis=0).max()
    expected = decomposition.PCA(4, svd_solver="full").fit_transform(columns)
    assert_allclose(PCA(k=4, standardise=standardise).fit_transform(X, y), expected, atol=1e-8)


def test_pca_keeps_no_component_without_variance(cohort):
    X, y = cohort(6, 40)
    assert PCA(k=20).fit(X, y).k_ == 5


def test_lasso_ranks_as_coordinate_descent_admits(cohort):
    X, y = cohort(80, 12, shift=0.7, prevalence=0.5)
    X[:, 5] = X[:, 0] + 0.3 * X[:, 5]
    path = lasso_path(zscore(X), y - 0.5, alphas=np.geomspace(0.3, 1e-4, 1500), tol=1e-9)[1]
    expected = np.argsort((path != 0).argmax(axis=1))
    assert_array_equal(Lasso(k=6).fit(X, y).order_, expected[:6])


@pytest.mark.parametrize(
    "estimator",
    [
        SelectKBest(k=1),
        RFE(LogisticRegression(), n_features_to_select=1),
        SelectFromModel(LogisticRegression()),
        ExtraTreesClassifier(20, random_state=0),
    ],
    ids=lambda e: type(e).__name__,
)
def test_ranked_reads_a_foreign_ranking(estimator, cohort):
    X, y = cohort(100, 7)
    X = X[:, ::-1]
    selector = Ranked(estimator, k=3).fit(X, y)
    assert selector.get_support().tolist() == [False] * 4 + [True] * 3
    assert_array_equal(selector.transform(X), X[:, 4:])


def test_ranked_sizes_foreign_components_as_our_own(cohort):
    X, y = cohort(80, 9)
    selector = Ranked(decomposition.PCA()).fit(X, y)
    assert_allclose(selector.curve_, PCA(standardise=False).fit(X, y).curve_)
    assert selector.transform(X).shape == (80, selector.k_)
    assert not hasattr(selector, "get_support")


def test_ranked_refuses_a_transformer_without_a_ranking(cohort):
    with pytest.raises(ValueError, match="k needs a ranking, and Normalizer"):
        Ranked(Normalizer()).fit(*cohort(20, 3))
