"""The report's own arithmetic, against scikit-learn, SciPy and counts made by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from bench.evaluation.protocols import Holdout, LeaveOneOut
from bench.report import birads, curves
from bench.report.chapter import chapters
from bench.report.decisions import Decisions
from bench.report.sections import cases
from bench.report.sections.features import stability


def as_frame(result):
    tests = pd.DataFrame(vars(result.predictions))
    return tests.assign(y=result.cases.y[tests["case"]])


def mean_over_splits(measure, tests):
    parts = (part for _, part in tests.groupby("split") if part["y"].nunique() == 2)
    return np.mean([measure(part["y"], part["score"]) for part in parts])


def with_subgroups(result, **subgroups):
    return replace(result, cases=replace(result.cases, subgroups=subgroups))


@pytest.fixture(scope="module")
def result(grid):
    return grid[0].result


@pytest.fixture(scope="module")
def held_out(evaluated):
    return evaluated(protocol=Holdout(ratio=0.5))[0].result


@pytest.mark.parametrize("decimals", [9, 0], ids=["distinct", "tied"])
def test_areas_are_the_means_over_the_splits(result, decimals):
    scores = result.predictions.score.round(decimals)
    result = replace(result, predictions=replace(result.predictions, score=scores))
    false, true = curves.roc(result)
    auc = mean_over_splits(metrics.roc_auc_score, as_frame(result))
    assert np.trapezoid(true, false) == pytest.approx(auc, abs=5e-4)
    precision = mean_over_splits(metrics.average_precision_score, as_frame(result))
    assert curves.precision_recall(result)[1].mean() == pytest.approx(precision, abs=5e-4)


def test_leave_one_out_has_one_pooled_curve(evaluated):
    result = evaluated(["none"], protocol=LeaveOneOut())[0].result
    tests, (false, true) = as_frame(result), curves.roc(result)
    pooled = metrics.roc_auc_score(tests["y"], tests["score"])
    assert np.trapezoid(true, false) == pytest.approx(pooled, abs=1e-3)


def test_rates_use_only_calibrated_splits_and_count_each_case_once(result):
    tests = as_frame(result).query("split < 10")
    assert len(tests) < len(result.predictions.case)
    by_case = tests.groupby("case")[["balanced_decision", "y"]].mean()
    called = by_case.groupby("y")["balanced_decision"].mean()
    decisions = Decisions(result)
    rates = decisions.rates(decisions.tests.balanced_decision)
    assert (rates["sensitivity"], rates["specificity"]) == pytest.approx((called[1], 1 - called[0]))


def test_rates_of_one_split_agree_with_the_libraries(held_out):
    tests = as_frame(held_out)
    patients = replace(held_out.cases, group_names=held_out.cases.ids)
    decisions = Decisions(replace(held_out, cases=patients))
    y, called = tests["y"], tests["sensitive_decision"]
    rates = decisions.rates(called.to_numpy())
    assert rates["ppv"] == pytest.approx(metrics.precision_score(y, called))
    assert rates["npv"] == pytest.approx(metrics.precision_score(y, called, pos_label=0))
    wilson = binomtest(called[y == 1].sum(), y.sum()).proportion_ci(method="wilson")
    assert (rates["sensitivity_low"], rates["sensitivity_high"]) == pytest.approx(tuple(wilson))
    assert decisions.brier == pytest.approx(metrics.brier_score_loss(y, tests["probability"]))
    # Two views of a patient are less evidence than two patients.
    assert Decisions(held_out).rates(called.to_numpy())["sensitivity_low"] < wilson.low - 0.01


def test_calibration_and_net_benefit(held_out):
    tests, decisions = as_frame(held_out), Decisions(held_out)
    y, probability = tests["y"], tests["probability"]
    observed, predicted = calibration_curve(y, probability, n_bins=3, strategy="quantile")
    np.testing.assert_allclose(decisions.calibration(), (predicted, observed))
    (_, false), (_, true) = metrics.confusion_matrix(y, probability >= 0.2)
    benefit = decisions.net_benefit(np.array([0.2]), probability.to_numpy())
    assert benefit == pytest.approx([(true - false / 4) / len(y)])


def test_stability_by_hand(result):
    def of(*subsets):
        kept = np.array(subsets)
        return stability(replace(result.selection, frequency=kept.mean(0), sizes=kept.sum(1)))

    assert of([1, 1, 0, 0], [1, 1, 0, 0]) == 1
    # For subsets of one size it is Kuncheva's index: (shared - k²/d) / (k - k²/d).
    assert of([1, 1, 0, 0, 0], [1, 0, 1, 0, 0]) == pytest.approx((1 - 0.8) / (2 - 0.8))
    assert np.isnan(of([1, 1], [1, 1]))


def test_radiologists_and_pipeline_meet_the_same_rated_cases(result):
    categories = result.cases.subgroups["birads"].copy()
    categories[:10], categories[10:15], categories[15:20], categories[20] = "", "0", "6", "4A"
    pipeline, readers = birads.rated(with_subgroups(result, birads=categories))
    tests = as_frame(result).query("case >= 20")
    assert pipeline.auc == pytest.approx(mean_over_splits(metrics.roc_auc_score, tests))
    ranks = np.unique(np.char.lower(categories), return_inverse=True)[1]
    graded = tests.assign(score=ranks[tests["case"]])
    assert readers.auc == pytest.approx(mean_over_splits(metrics.roc_auc_score, graded))


def test_a_plain_4_calls_for_a_biopsy(result):
    categories = np.where(result.cases.y, "4", "3")
    _, readers = birads.rated(with_subgroups(result, birads=categories))
    assert (readers.auc, readers.rates["accuracy"]) == (1, 1)
    assert birads.rated(with_subgroups(result, birads=np.where(result.cases.y, "5", ""))) is None
    assert birads.rated(with_subgroups(result, birads=np.full(90, "0"))) is None


def test_subgroups(grid, study_of):
    result = grid[0].result
    ages = np.r_[np.arange(20, 100).astype(str), [""] * 10]
    wards = np.char.mod("w%d", np.minimum(np.arange(90), 30))
    result = with_subgroups(result, **result.cases.subgroups, age=ages, ward=wards)
    [table] = cases.subgroups(chapters(study_of([replace(grid[0], result=result)]))[0])
    table, tests = table.frame.set_index("subgroup"), as_frame(result)
    on_b = tests[result.cases.subgroups["scanner"][tests["case"]] == "B"]
    expected = mean_over_splits(metrics.roc_auc_score, on_b)
    assert table.loc["scanner: B", "auc"] == pytest.approx(expected)
    assert np.isnan(table.loc["BI-RADS: 2", "auc"])
    assert list(table.filter(like="age:", axis=0).index.str[:6]) == [
        *("age: 2", "age: 4", "age: 6", "age: 8", "age: (")
    ]
    assert list(table.filter(like="ward:", axis=0).index) == ["ward: w30", "ward: (others)"]
    totals = table.groupby(table.index.str.partition(":").get_level_values(0))["n_cases"].sum()
    assert set(totals) == {tests["case"].nunique()}


def test_a_mislabelled_case_is_among_the_hardest(sample, evaluated, study_of):
    X = sample.X + sample.cases.y[:, None] * 4.0
    X[7] = X[0]  # Benign, with the features of a cancer.
    study = study_of(evaluated(["none"], sample=replace(sample, X=X)))
    [table] = cases.hard_cases(chapters(study)[0])
    assert table.frame[["case", "label", "wrong"]].to_numpy().tolist() == [["c07", "benign", 1.0]]
