"""Agreement with R's pROC, robustbase and ipred, and with scikit-posthocs."""

import json

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import bench
from bench.evaluation.protocols import External
from bench.evaluation.splits import Split
from bench.statistics import descriptive
from bench.statistics.uncertainty import variance


@pytest.fixture(scope="module")
def column(wdbc, cases_of, scored):
    """A column of WDBC as the score of a fixed model, on a test cohort that is all of WDBC."""
    X, y = wdbc
    cases = cases_of([*y, *[0, 1] * 3], cohort=["test"] * len(y) + ["train"] * 6)
    return lambda index: scored(cases, External(), [*X[:, index], *[0] * 6])


def test_auc_and_its_variance_match_proc(from_r, column):
    for expected in from_r["auc"]:
        result = column(expected["column"])
        assert result.auc == pytest.approx(expected["auc"], rel=1e-12)
        assert variance(result) == pytest.approx(expected["delong_variance"], rel=1e-10)


def test_external_validation_gives_procs_delong_test(from_r, column):
    for expected in from_r["delong_paired"]:
        pairs = bench.compare({str(index): column(index) for index in expected["columns"]}).pairs
        assert pairs.p_paired.item() == pytest.approx(expected["p"], rel=1e-8, abs=0)
        error = (pairs.difference_high - pairs.auc_difference).item() / 1.959963985
        assert pairs.auc_difference.item() / error == pytest.approx(abs(expected["z"]))


def test_qn_matches_robustbase(from_r, wdbc):
    for expected in from_r["qn_column0"]:
        values = wdbc[0][: expected["n"], 0]
        # robustbase rounds the constant for normal data to 2.21914.
        assert descriptive.qn(values) == pytest.approx(expected["finite_corr"], rel=1e-5)


def test_shapiro_matches_r(from_r, wdbc):
    for expected in from_r["shapiro"]:
        values = wdbc[0][: expected["n"], expected["column"]]
        assert descriptive.shapiro_p(values) == pytest.approx(expected["p"], rel=1e-5, abs=0)


def test_kruskal_and_dunn_match(from_r, wdbc):
    expected = from_r["kruskal"]
    samples = list(wdbc[0][: expected["first_rows"], expected["columns"]].T)
    outcome = descriptive.kruskal(samples)
    assert outcome == pytest.approx((expected["H"], expected["p"]), rel=1e-9, abs=0)
    dunn = from_r["dunn_scikit_posthocs_not_R"]["None"]
    np.testing.assert_allclose(descriptive.dunn(samples), dunn, rtol=1e-9)


def test_error_632plus_matches_ipred(shared, wdbc):
    X, y = wdbc
    drawn = np.loadtxt(shared / "reference" / "boot_indices.csv", delimiter=",", dtype=int)
    reference = json.loads((shared / "reference" / "boot632plus_ipred.json").read_text())

    class Ipreds(bench.Bootstrap):
        def splits(self, cases):
            return [Split(rows, np.setdiff1d(np.arange(len(y)), rows)) for rows in drawn]

    # With 2 columns, scikit-learn's divisor of the covariance moves a call.
    for expected in reference["results"][1:]:
        columns = X[:, : expected["first_columns"]]
        result = bench.evaluate(LinearDiscriminantAnalysis(), columns, y, protocol=Ipreds())
        assert result.error_632plus == pytest.approx(expected["err632plus"], rel=1e-10)
