import numpy as np
import pandas as pd
import pytest
from optuna.distributions import FloatDistribution, IntDistribution
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.feature_selection import RFECV
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import bench
from bench_methods.classifiers import FLDA, LADTree
from bench_methods.selectors import MRMR, TTest

X, TARGET = load_breast_cancer(return_X_y=True)
Y = TARGET == 0
PATIENTS = np.arange(len(Y)) // 2
QUICK = bench.Bootstrap(repeats=10)


class Witness(ClassifierMixin, BaseEstimator):
    """Its one feature is the patient, so it can tell if it is tested on one that it has met."""

    __metadata_request__fit = {"groups": True}  # noqa: RUF012

    def __init__(self, fails_without=None, idle=0):
        self.fails_without = fails_without
        self.idle = idle

    def fit(self, X, y, groups):
        self.met_, self.classes_ = set(X[:, 0]), np.unique(y)
        assert len(set(zip(X[:, 0], groups, strict=True))) == len(self.met_) == len(set(groups))
        if self.fails_without is not None and self.fails_without not in self.met_:
            raise ValueError("a patient is missing")
        return self

    def decision_function(self, X):
        assert self.met_.isdisjoint(X[:, 0])
        return X[:, 0]

    def predict(self, X):
        return np.zeros(len(X), int)


def test_two_pipelines_are_compared():
    a = bench.evaluate(make_pipeline(MRMR(k=13), FLDA()), X, Y, groups=PATIENTS, protocol=QUICK)
    b = bench.evaluate(LADTree(n_iterations=1), X, Y, groups=PATIENTS, protocol=QUICK)
    assert a.n_selected == 13
    assert 0.95 < a.auc_low < a.auc < a.auc_high <= 1
    [pair] = bench.compare({"a": a, "b": b}).pairs.itertuples()
    assert pair.auc_difference == pytest.approx(a.auc - b.auc)
    assert pair.different


def test_the_auc_is_that_of_a_plain_loop():
    model = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10, max_iter=1000))
    result = bench.evaluate(model, X, Y, groups=PATIENTS, protocol=QUICK)
    expected = [
        roc_auc_score(Y[s.test], model.fit(X[s.train], Y[s.train]).decision_function(X[s.test]))
        for s in QUICK.splits(result.cases)
    ]
    np.testing.assert_allclose(result.aucs, expected)


def test_the_order_of_rows_changes_nothing():
    model, order = RandomForestClassifier(5), np.random.default_rng(0).permutation(len(Y))
    straight = bench.evaluate(model, X, Y, groups=PATIENTS, protocol=QUICK)
    shuffled = bench.evaluate(model, X[order], Y[order], groups=PATIENTS[order], protocol=QUICK)
    np.testing.assert_array_equal(straight.aucs, shuffled.aucs)


@pytest.mark.parametrize("protocol", [QUICK, bench.KFold(), bench.LeaveOneOut(), bench.Holdout()])
def test_no_patient_is_on_both_sides(protocol):
    patients = np.repeat(np.arange(40.0), 3)
    result = bench.evaluate(
        Witness(), patients[:, None], patients % 2, groups=patients, protocol=protocol
    )
    assert not any(result.failures)


def test_tuning_keeps_patients_apart_too():
    patients = np.repeat(np.arange(40.0), 3)
    tuned = bench.Tuned(Witness(), {"idle": IntDistribution(0, 5)}, n_trials=2)
    result = bench.evaluate(tuned, patients[:, None], patients % 2, groups=patients, protocol=QUICK)
    assert not any(result.failures)


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(
            RFECV(LogisticRegression(), cv=GroupKFold(2), step=10),
            AdaBoostClassifier(n_estimators=3),
        ),
        GridSearchCV(
            AdaBoostClassifier(), {"n_estimators": [1, 3]}, cv=GroupKFold(2, shuffle=True)
        ),
    ],
)
def test_a_group_splitter_is_told_the_patients_and_seeded(model):
    frame = pd.DataFrame(StandardScaler().fit_transform(X)).astype("Float64").mask(X > 4000)
    twice = [
        bench.evaluate(model, frame, Y, groups=PATIENTS, protocol=bench.Bootstrap(3)) for _ in "ab"
    ]
    assert twice[0].auc == twice[1].auc > 0.85


def test_failed_replicates_are_counted_and_not_scored():
    patients = np.arange(40.0)
    result = bench.evaluate(
        Witness(7), patients[:, None], patients % 2, protocol=bench.Bootstrap(30)
    )
    failed = result.failures != ""
    assert 0 < failed.sum() < 15
    assert np.isnan(result.aucs[failed]).all()
    assert bench.compare({"a": result}).table["n_failed"].item() == failed.sum()
    with pytest.raises(bench.PipelineFailed, match="a patient is missing"):
        bench.evaluate(Witness(-1), patients[:, None], patients % 2, protocol=QUICK)


def test_gaps_are_imputed():
    holed = np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)
    holed[0, 0], holed[:, 1] = np.inf, np.nan
    assert bench.evaluate(make_pipeline(MRMR(), FLDA()), holed, Y, protocol=QUICK).auc > 0.97


def test_a_frame_with_text_reaches_the_estimator_as_it_is():
    frame = pd.DataFrame({"radius": X[:, 0], "side": np.where(PATIENTS % 2, "left", "right")})
    encoder = make_column_transformer((OneHotEncoder(), ["side"]), remainder="passthrough")
    model = make_pipeline(encoder, AdaBoostClassifier(n_estimators=5))
    assert bench.evaluate(model, frame, Y, protocol=QUICK).auc > 0.85


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": TARGET + 1}, "two classes"),
        ({"y": Y[1:]}, "569 rows"),
        ({"y": Y, "groups": np.where(Y, np.nan, 1)}, "groups is missing in row 0"),
    ],
)
def test_unfit_input_is_refused(arguments, message):
    with pytest.raises(bench.UsageError, match=message):
        bench.evaluate(FLDA(), X, **arguments)


def test_tuning_mends_a_bad_setting():
    model = make_pipeline(StandardScaler(), SVC(gamma=100))
    space = {"svc__gamma": FloatDistribution(1e-3, 100, log=True)}
    protocol = bench.KFold(3, 1)
    assert bench.evaluate(model, X, Y, protocol=protocol).auc < 0.9
    assert bench.evaluate(bench.Tuned(model, space, 5), X, Y, protocol=protocol).auc > 0.98


def test_tuning_finds_nothing_in_noise():
    space = {"ttest__k": IntDistribution(1, 20), "svc__C": FloatDistribution(0.01, 100, log=True)}
    tuned = bench.Tuned(make_pipeline(TTest(k=5), SVC()), space, n_trials=5)
    aucs = [
        bench.evaluate(
            tuned, rng.normal(size=(150, 40)), np.arange(150) % 2, protocol=bench.KFold(3, 1)
        ).auc
        for rng in map(np.random.default_rng, range(12))
    ]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.04)
