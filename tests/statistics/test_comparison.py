import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bench import (
    Bootstrap,
    Holdout,
    KFold,
    LeaveOneOut,
    LeaveOneSiteOut,
    Thesis,
    UsageError,
    compare,
)
from bench.evaluation.protocols import External
from bench.statistics.uncertainty import rule_for

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

Y = (np.arange(120) % 3 == 0).astype(int)
PROTOCOLS = [Bootstrap(30), KFold(5, 3), LeaveOneOut(), Holdout(0.5), LeaveOneSiteOut()]


@pytest.fixture(scope="module")
def cases(cases_of):
    return cases_of(Y, site=np.arange(120) // 30)


@pytest.fixture(scope="module")
def pipelines(cases, scored):
    """Results by name, each with its class means so many standard deviations apart."""

    def build(protocol=PROTOCOLS[0], **distances):
        rng = np.random.default_rng(0)
        return {name: scored(cases, protocol, rng.normal(d * Y)) for name, d in distances.items()}

    return build


def test_folds_get_students_paired_test_with_a_corrected_variance(pipelines):
    results = pipelines(KFold(5, 3), a=2.2, b=1, c=1)
    a, b = results["a"], results["b"]
    pair = compare(results).pairs.set_index(["a", "b"]).loc["a", "b"]
    inflation = rule_for(a).inflation(np.array([a.auc, b.auc])).mean()
    corrected = stats.ttest_rel(a.aucs, b.aucs).statistic / np.sqrt((1 + 15 / 4) * inflation)
    assert pair.p_paired == pytest.approx(3 * 2 * stats.t.sf(corrected, 14))


@pytest.mark.parametrize(("positives", "curve"), [(15, stats.norm()), (11, stats.t(15))])
def test_a_small_external_cohort_gets_students_curve(cases_of, scored, positives, curve):
    y = np.array([0, 1] * 3 + [0] * 30 + [1] * positives)
    cases = cases_of(y, cohort=np.where(np.arange(len(y)) < 6, "train", "test"))
    a, b = (scored(cases, External(), np.random.default_rng(d).normal(d * y)) for d in (2, 1))
    z = abs(a.auc - b.auc) / np.linalg.norm(a.sway.influences - b.sway.influences)
    comparison = compare({"a": a, "b": b})
    assert comparison.pairs.p_paired.item() == pytest.approx(2 * curve.sf(z))
    assert "models as fitted here" in comparison.verdict


def test_the_descriptive_columns_are_scipys(pipelines):
    comparison = compare(pipelines(a=1.2, b=1))
    a, b = (result.aucs for result in comparison.results.values())
    assert (comparison.kruskal_h, comparison.kruskal_p) == pytest.approx(stats.kruskal(a, b))
    assert comparison.pairs.p_bonferroni.item() == pytest.approx(comparison.kruskal_p)
    assert comparison.table.auc_median.tolist() == [np.median(a), np.median(b)]
    assert comparison.table.shapiro_p[1] == pytest.approx(stats.shapiro(b).pvalue)


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=str)
def test_a_clear_winner_is_named(pipelines, protocol):
    comparison = compare(pipelines(protocol, noise=0, good=3))
    assert comparison.table.pipeline.tolist() == ["good", "noise"]
    assert comparison.table.could_be_best.tolist() == [True, False]
    assert comparison.table.letters.tolist() == ["a", "b"]
    assert comparison.table.gap_high[1] < 0 < comparison.pairs.difference_low.item()
    assert comparison.verdict.startswith("good leads")
    assert comparison.verdict.endswith("It is shown to be better than noise.")


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=str)
@pytest.mark.parametrize("scores", [np.sin(np.arange(120)), Y, 0 * Y], ids=["any", "1", "0.5"])
def test_identical_pipelines_are_not_told_apart(cases, scored, protocol, scores):
    comparison = compare(dict.fromkeys("ab", scored(cases, protocol, scores)))
    assert comparison.pairs[["auc_difference", "p_paired", "different"]].values.tolist() == [
        [0, 1, False]
    ]
    assert comparison.table.could_be_best.all()
    assert comparison.table.letters.tolist() == ["a", "a"]
    assert "b is not shown to differ" in comparison.verdict
    assert "equal" not in comparison.verdict


def test_six_patients_prove_nothing_however_well_they_agree(cases_of, scored):
    y = np.arange(6) % 2
    results = {n: scored(cases_of(y), KFold(3), s) for n, s in {"a": y, "b": 0 * y}.items()}
    assert not compare(results).pairs.different.item()


def test_a_small_cohort_says_what_it_could_have_shown(pipelines):
    comparison = compare(pipelines(a=1.1, b=1))
    [pair] = comparison.pairs.itertuples()
    smallest = comparison.detectable_difference
    assert smallest == pytest.approx(pair.difference_high - pair.auc_difference)
    assert "too small to tell them apart" in comparison.verdict
    assert f"{smallest:.3f}" in comparison.verdict


def test_a_baseline_is_compared_with_each_and_costs_fewer_tests(pipelines):
    results = pipelines(noise=-0.5, usual=1.2, twin=1.2, mine=4)
    comparison = compare(results, baseline="usual")
    pairs = comparison.pairs.set_index("a")
    assert set(pairs.b) == {"usual"}
    assert pairs.different.to_dict() == {"mine": True, "twin": False, "noise": True}
    among_all = compare(results).pairs.set_index(["a", "b"]).p_paired["mine", "usual"]
    assert pairs.p_paired["mine"] == pytest.approx(among_all * 3 / 6)
    gaps = comparison.table.set_index("pipeline").gap_low
    assert gaps.to_dict() == {"usual": 0, **pairs.difference_low}
    assert "The baseline, usual, is beaten by mine, and beats noise." in comparison.verdict


@given(
    protocol=st.sampled_from(PROTOCOLS[:3]),
    grid=st.lists(
        st.tuples(st.floats(0, 3), st.sets(st.integers(0, 14), max_size=7)), min_size=2, max_size=5
    ),
    baseline=st.sampled_from([None, "0"]),
)
def test_the_tables_never_contradict_each_other(cases, scored, protocol, grid, baseline):
    rng = np.random.default_rng(0)
    results = {
        str(index): scored(cases, protocol, rng.normal(distance * Y), failing)
        for index, (distance, failing) in enumerate(grid)
    }
    comparison = compare(results, baseline=baseline)
    best = comparison.table.set_index("pipeline").could_be_best
    assert best.iloc[0]
    for pair in comparison.pairs.itertuples():
        assert pair.different == (pair.p_paired < 0.05)
        assert pair.different != (pair.difference_low <= 0 <= pair.difference_high)
        assert not (pair.different and best[pair.b if pair.auc_difference > 0 else pair.a])


def test_failing_in_the_hard_splits_wins_nothing(cases, scored):
    scores = np.random.default_rng(0).normal(Y)
    steady = scored(cases, Bootstrap(30), scores)
    lucky = scored(cases, Bootstrap(30), scores, failing=set(np.argsort(steady.aucs)[:15]))
    comparison = compare({"steady": steady, "lucky": lucky})
    assert comparison.table.n_failed.tolist() == [15, 0]
    assert not comparison.pairs.different.item()
    assert "failed" in comparison.verdict


def test_failing_at_the_hard_site_wins_nothing(cases, scored):
    scores = np.where(np.arange(120) < 30, -Y, Y)
    steady, lucky = (scored(cases, LeaveOneSiteOut(), scores, failing) for failing in ((), {0}))
    [pair] = compare({"steady": steady, "lucky": lucky}).pairs.itertuples()
    assert (pair.auc_difference, pair.different) == (0.25, False)


def test_pipelines_without_a_split_in_common_are_not_told_apart(cases, scored):
    a, b = scored(cases, Bootstrap(4), Y, {0, 1}), scored(cases, Bootstrap(4), -Y, {2, 3})
    [pair] = compare({"a": a, "b": b}).pairs.itertuples()
    assert (pair.p_paired, pair.difference_low, pair.difference_high) == (1, -1, 1)


def test_a_pipeline_without_an_auc_comes_last_and_is_not_judged(cases_of, scored):
    cases = cases_of(Y, site=np.where((np.arange(120) < 60), "mixed", Y))
    results = {
        "a": scored(cases, LeaveOneSiteOut(), Y, failing={2}),
        "b": scored(cases, LeaveOneSiteOut(), Y),
    }
    comparison = compare(results)
    assert comparison.table.pipeline.tolist() == ["b", "a"]
    assert comparison.table.could_be_best.tolist() == [True, pd.NA]
    assert comparison.pairs.different.isna().all()
    assert "not shown to differ" not in comparison.verdict
    assert compare({"a": results["a"]}).verdict.startswith("No AUC could be taken")


def test_the_thesis_protocol_is_described_but_gets_no_verdict(pipelines):
    comparison = compare(pipelines(Thesis(30), good=3, noise=0))
    assert comparison.table.optimistic.all()
    assert comparison.table.could_be_best.isna().all()
    assert comparison.pairs[["p_paired", "different"]].isna().all(axis=None)
    assert comparison.pairs.p_bonferroni.item() < 0.001
    assert "optimistic" in comparison.verdict
    assert "optimistic" in comparison.method


@pytest.mark.parametrize(
    ("protocol", "named"),
    list(zip(PROTOCOLS, ["jackknife", "Nadeau", "DeLong", "times 2.00", "DeLong"], strict=True)),
    ids=str,
)
def test_the_method_names_the_protocols_own_test(pipelines, protocol, named):
    method = compare(pipelines(protocol, a=1, b=1, c=1), baseline="a").method
    assert named in method
    assert "over the comparisons with the baseline" in method


def test_one_pipeline_is_described(pipelines):
    comparison = compare(pipelines(only=1))
    assert comparison.pairs.empty
    assert np.isnan([comparison.kruskal_p, comparison.detectable_difference]).all()
    assert comparison.table.could_be_best.item()
    assert comparison.verdict.startswith("only has an AUC of")


def test_the_verdict_on_a_large_grid_is_short(pipelines):
    results = pipelines(Bootstrap(10), **{f"pipeline{i}": i / 60 for i in range(200)})
    comparison = compare(results, baseline="pipeline100")
    assert len(comparison.pairs) == 199
    assert len(comparison.verdict) < 500


def test_what_cannot_be_paired_is_refused(pipelines):
    with pytest.raises(UsageError, match="'a' and 'b' cannot be paired"):
        compare(pipelines(a=1) | pipelines(Bootstrap(30, seed=1), b=1))
    with pytest.raises(UsageError, match=r"compare\.baseline.*Did you mean 'mrmr'"):
        compare(pipelines(mrmr=1), baseline="mrnr")
    with pytest.raises(UsageError, match="no result"):
        compare({})
