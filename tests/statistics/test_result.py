import subprocess
import sys

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import RidgeClassifier

from bench import Bootstrap, Holdout, KFold, LeaveOneOut, LeaveOneSiteOut, evaluate

Y = (np.arange(90) % 3 == 0).astype(int)
SCORES = np.random.default_rng(0).normal(1.5 * Y - 0.75)
PROTOCOLS = [Bootstrap(30), KFold(), LeaveOneOut(), Holdout(), LeaveOneSiteOut()]


@pytest.fixture(scope="module")
def cases(cases_of):
    return cases_of(Y, site=np.arange(90) // 30)


def test_auc_is_the_mean_over_test_parts_and_failures_are_counted_not_scored(cases, scored):
    result = scored(cases, KFold(5, 1), SCORES, failing={1})
    tests = [split.test for split in KFold(5, 1).splits(cases)]
    expected = [metrics.roc_auc_score(Y[test], SCORES[test]) for test in tests]
    expected[1] = np.nan
    np.testing.assert_allclose(result.aucs, expected)
    assert result.auc == pytest.approx(np.nanmean(expected))
    assert (result.n_replicates, result.n_failed, result.n_one_class) == (4, 1, 0)


def test_a_site_with_one_class_is_counted_not_scored(cases_of, scored):
    site = np.where((np.arange(90) > 60) & (Y == 0), "screening", "clinic")
    site[:30] = "hospital"
    result = scored(cases_of(Y, site=site), LeaveOneSiteOut(), Y)
    assert (result.auc, result.n_replicates, result.n_failed, result.n_one_class) == (1, 2, 0, 1)


def test_leaving_one_out_pools_the_scores_and_describes_resamples_of_them(cases, scored):
    result = scored(cases, LeaveOneOut(), SCORES)
    assert result.aucs == pytest.approx([metrics.roc_auc_score(Y, SCORES)])
    assert result.replicates.mean() == pytest.approx(result.auc, abs=0.01)
    delong = np.linalg.norm(result.sway.influences)
    assert result.replicates.std() == pytest.approx(delong, rel=0.15)
    assert np.isnan(result.error_632plus)


def test_a_fixed_model_is_swayed_in_a_bootstrap_as_delong_says(cases, scored):
    delong = scored(cases, LeaveOneOut(), SCORES).sway.influences
    sway = scored(cases, Bootstrap(500), SCORES).sway
    assert np.corrcoef(sway.influences, delong)[0, 1] > 0.98
    variance = sway.influences @ sway.influences - sway.noise @ sway.noise
    assert variance == pytest.approx(delong @ delong, rel=0.1)


def test_a_patient_who_spoils_the_models_is_found_out():
    """Tested, she costs one case in 30; in training, she turns the line round."""
    X = np.column_stack([SCORES, np.random.default_rng(1).normal(size=90)])
    X[0] = -40, 0
    sway = evaluate(RidgeClassifier(), X, Y, protocol=Bootstrap(100)).sway
    assert sway.influences[0] < -0.2
    assert np.abs(sway.influences[1:]).max() < 0.2


def test_rates_match_scikit_learn(cases, scored):
    called = SCORES > 0
    assert scored(cases, KFold(), SCORES).rates == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(Y, called),
            "sensitivity": metrics.recall_score(Y, called),
            "specificity": metrics.recall_score(Y, called, pos_label=0),
            "ppv": metrics.precision_score(Y, called),
            "npv": metrics.precision_score(Y, called, pos_label=0),
        }
    )
    assert np.isnan(scored(cases, KFold(), -np.ones(90)).rates["ppv"])


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=str)
@pytest.mark.parametrize(("scores", "auc"), [(Y, 1), (-Y, 0), (0 * Y, 0.5)])
def test_an_auc_that_never_varied_is_still_uncertain(cases, scored, protocol, scores, auc):
    result = scored(cases, protocol, scores)
    assert 0 <= result.auc_low <= result.auc == auc <= result.auc_high <= 1
    assert 0.03 < result.auc_high - result.auc_low < 0.6


@pytest.mark.parametrize(
    ("few", "many"), [(Bootstrap(100), Bootstrap(2000)), (KFold(5, 10), KFold(5, 200))]
)
def test_the_interval_narrows_with_patients_and_not_with_repeats(cases_of, scored, few, many):
    def width(protocol, copies):
        result = scored(cases_of(np.tile(Y, copies)), protocol, np.tile(SCORES, copies))
        return result.auc_high - result.auc_low

    assert width(many, 1) == pytest.approx(width(few, 1), rel=0.15)
    assert width(few, 4) == pytest.approx(width(few, 1) / 2, rel=0.15)


def test_one_replicate_says_nothing(cases, scored):
    result = scored(cases, Bootstrap(2), SCORES, failing={0})
    assert (result.auc_low, result.auc_high) == (0, 1)


def test_workers_are_spared_the_slow_imports():
    code = "import sys, bench.statistics.comparison; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"pingouin", "statsmodels"}.isdisjoint(loaded)
