import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from bench_methods.classifiers.blend import Blend
from bench_methods.classifiers.signed import SignedLogistic


def table(shifts, seed=0):
    """A bootstrap sample, so some rows repeat, with a third of it positive."""
    rng = np.random.default_rng(seed)
    y = np.arange(150) % 3 == 0
    X = rng.normal(size=(150, len(shifts))) + np.outer(y, shifts)
    rows = rng.integers(150, size=150)
    return scale(X[rows]), y[rows]


def ridge(X, y):
    return LogisticRegression(C=0.03, class_weight="balanced", tol=1e-10).fit(X, y)


def test_it_is_ridge_regression_where_no_sign_binds():
    X, y = table([1, -1.5, 2])
    expected = ridge(X, y).decision_function(X)
    assert SignedLogistic().fit(X, y).decision_function(X) == pytest.approx(expected, abs=1e-4)


def test_a_feature_that_contradicts_its_sign_is_left_out():
    X, y = table([1, -1.5, 2])
    first, last = ridge(X[:, [0, 2]], y).coef_[0]
    weights = SignedLogistic(signs="positive").fit(X, y).weights_
    assert weights == pytest.approx([first, 0, last], abs=1e-4)


@given(seed=st.integers(0, 1000), column=st.integers(0, 5))
def test_a_more_suspicious_feature_never_lowers_the_score(seed, column):
    X, y = table([1, -1, 0, 0, 0.5, -0.2], seed)
    model = SignedLogistic(C=10, signs="positive").fit(X, y)
    assert (model.decision_function(X + np.eye(6)[column]) >= model.decision_function(X)).all()


def test_the_blend_is_the_mean_of_its_two_models():
    X, y = table([1, -1.5, 2])
    margins = SVC(class_weight="balanced").fit(X, y).decision_function(X)
    expected = (ridge(X, y).decision_function(X) + 2 * margins) / 2
    assert Blend().fit(X, y).decision_function(X) == pytest.approx(expected, abs=5e-3)


def test_the_blend_learns_what_no_sum_can():
    X = np.random.default_rng(0).normal(size=(400, 2))
    y = X[:, 0] * X[:, 1] > 0
    linear, blend = (
        roc_auc_score(y[200:], model.fit(X[:200], y[:200]).decision_function(X[200:]))
        for model in (SignedLogistic(), Blend())
    )
    assert linear < 0.6
    assert blend > 0.95


def test_the_blend_keeps_its_order_far_beyond_the_training_cases():
    model = Blend(signs="positive").fit(*table([1, 1, 1]))
    assert (np.diff(model.decision_function(np.outer([-20, -10, 0, 10, 20], [1, 1, 1]))) > 0).all()


@pytest.mark.parametrize("setting", [{"C": 0}, {"signs": "negative"}, {"svm_share": 2}], ids=str)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=f"^{next(iter(setting))} must"):
        Blend(**setting).fit(*table([1]))
