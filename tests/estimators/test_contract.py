"""What every estimator promises."""

import numpy as np
import pytest
import skops.io
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn import config_context
from sklearn.base import clone
from sklearn.feature_selection import SelectKBest
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from bench_methods.classifiers import ANN, FLDA, GMM, KNN, LADTree
from bench_methods.classifiers.blend import Blend
from bench_methods.classifiers.signed import SignedLogistic
from bench_methods.sample import Sample
from bench_methods.scaling import Scaler
from bench_methods.selectors import MRMR, PCA, Genetic, Immune, Lasso, Ranked, TTest

BRIEF = {"population": 20, "generations": 8}
SELECTORS = [
    MRMR(),
    MRMR(discretisation="sigma", criterion="quotient", sizing="error", shrinkage=0),
    PCA(),
    TTest(),
    Lasso(),
    Genetic(**BRIEF),
    Genetic(fitness="flda", **BRIEF),
    Immune(**BRIEF),
    Immune(kernel="poly", contrast="ratio", **BRIEF),
]
CLASSIFIERS = [FLDA(), FLDA(shrinkage=0), KNN(), ANN(), GMM(), LADTree(), SignedLogistic(), Blend()]
ALL = [Scaler(), Scaler("range"), Ranked(SelectKBest(k="all")), *SELECTORS, *CLASSIFIERS]


def each(estimators):
    return pytest.mark.parametrize("estimator", estimators, ids=lambda e: type(e).__name__)


def output(model, X):
    return model.decision_function(X) if hasattr(model, "predict") else model.transform(X)


def as_model(estimator):
    is_classifier = hasattr(estimator, "predict")
    return clone(estimator) if is_classifier else make_pipeline(clone(estimator), FLDA())


@each(ALL)
@pytest.mark.filterwarnings("ignore")
def test_passes_the_checks_of_scikit_learn(estimator):
    check_estimator(estimator)


@each(ALL)
def test_every_setting_is_checked_and_named(estimator, cohort):
    for name in estimator.get_params(deep=False).keys() - {"random_state", "estimator"}:
        for bad in ("nonsense", -1, float("nan"), None):
            with pytest.raises(ValueError, match=rf"^{name}\b"):
                clone(estimator).set_params(**{name: bad}).fit(*cohort(20, 4))


@each(ALL)
def test_is_saved_without_pickle(estimator, cohort):
    X, y = cohort(40, 6)
    model = clone(estimator).fit(X, y)
    saved = skops.io.dumps(model)
    loaded = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))
    np.testing.assert_array_equal(output(loaded, X), output(model, X))


@each([*SELECTORS, FLDA(), ANN(), GMM(), LADTree()])
@pytest.mark.filterwarnings("error")
def test_finds_the_signal_among_awkward_columns(estimator, cohort, resample):
    X, y = cohort(400, 6, shift=2.5)
    X *= [1e-300, 1e300, 1, 1e-300, 1e300, 1]
    rounding = 0.3 + 1e-16 * np.random.default_rng(0).integers(2, size=400)
    X = np.column_stack([np.zeros(400), np.full(400, 1e300), rounding, X, X])
    rows = resample(80)
    model = as_model(estimator).fit(X[rows], y[rows])
    assert roc_auc_score(y[80:], model.decision_function(X[80:])) > 0.9


@each([*SELECTORS[:5], Genetic(), Immune(), FLDA(), KNN(), ANN(), GMM()])
def test_is_sound_with_more_columns_than_cases(estimator, cohort, resample):
    X, y = cohort(250, 150, informative=30, prevalence=0.25)
    rows = resample(50)
    model = as_model(estimator).fit(X[rows], y[rows])
    assert roc_auc_score(y[50:], model.decision_function(X[50:])) > 0.8


@each([*SELECTORS, *CLASSIFIERS])
@pytest.mark.filterwarnings("error")
@given(data=st.data(), cases=st.integers(2, 9), columns=st.integers(1, 5))
def test_any_tiny_table_gives_finite_output(estimator, data, cases, columns):
    values = st.sampled_from([0, 1, -1, 0.1, 2.5, 1e-300, 1e300, -1e300])
    X, new = data.draw(arrays(float, (2, cases, columns), elements=values))
    y = np.arange(cases) < data.draw(st.integers(1, cases - 1))
    result = output(clone(estimator).fit(X, y), new)
    assert result.size >= cases
    assert np.isfinite(result).all()


@each(SELECTORS)
@pytest.mark.parametrize(("k", "kept"), [(1, 1), (4, 4), (99, 7)])
def test_selector_keeps_k_or_all(estimator, k, kept, cohort):
    X, y = cohort(60, 7)
    selector = clone(estimator).set_params(k=k).fit(X, y)
    assert selector.transform(X).shape == (60, kept)
    assert selector.k_ == len(selector.get_feature_names_out()) == kept


@each(SELECTORS)
def test_selector_passes_over_constant_columns(estimator, cohort):
    X, y = cohort(60, 4)
    X = np.column_stack([np.zeros(60), np.full(60, 0.1), X, X])
    assert clone(estimator).set_params(k=4).fit_transform(X, y).std(axis=0).min() > 0.1


@each(SELECTORS)
def test_selector_is_handed_the_groups(estimator, cohort, monkeypatch):
    seen = []
    monkeypatch.setattr(type(estimator), "_learn", lambda _, sample: seen.append(sample))
    monkeypatch.setattr(type(estimator), "transform", lambda _, X: X)
    patients = np.arange(30) // 3
    with config_context(enable_metadata_routing=True):
        as_model(estimator).fit(*cohort(30, 4), groups=patients)
    assert isinstance(seen[0], Sample)
    np.testing.assert_array_equal(seen[0].groups, patients)


@each([FLDA(), KNN(), ANN(), GMM()])
def test_scores_do_not_tie_when_the_classes_are_far_apart(estimator, cohort, resample):
    X, y = cohort(200, 5, shift=10)
    rows = resample(60)
    assert len(set(clone(estimator).fit(X[rows], y[rows]).decision_function(X[60:]))) == 140


@each([FLDA(), KNN(), ANN(), GMM()])
def test_the_rare_class_is_still_called(estimator, cohort, resample):
    X, y = cohort(1200, 4, shift=1.2, prevalence=0.1)
    rows = resample(200)
    calls = clone(estimator).fit(X[rows], y[rows]).predict(X[200:])
    assert calls[y[200:] == 1].mean() > 0.65
    assert calls[y[200:] == 0].mean() < 0.35


@each([FLDA(), KNN(), ANN(), GMM()])
def test_a_dozen_cases_are_enough_to_learn_from(estimator, cohort):
    aucs = []
    for seed in range(10):
        X, y = cohort(12, 4, prevalence=0.25, seed=seed)
        new, truth = cohort(200, 4, seed=99)
        aucs.append(roc_auc_score(truth, clone(estimator).fit(X, y).decision_function(new)))
    assert min(aucs) > 0.8
