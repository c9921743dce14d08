import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline

import bench
from bench import Bootstrap, Holdout, KFold, LeaveOneOut, LeaveOneSiteOut, Thesis, UsageError
from bench.evaluation.protocols import External
from bench.evaluation.splits import inner_folds
from bench_methods.classifiers import FLDA
from bench_methods.selectors import TTest

PROTOCOLS = [Bootstrap(60), Thesis(60), KFold(3, 2), LeaveOneOut(), Holdout(0.5), LeaveOneSiteOut()]
# A patient is the labels of her views, which need not agree.
patients = st.lists(st.lists(st.integers(0, 1), min_size=1, max_size=3), max_size=15)


@pytest.fixture(scope="module")
def cohort_of(cases_of):
    def build(extra):
        views = [[0]] * 6 + [[1]] * 6 + extra
        patient = np.repeat(np.arange(len(views)), [len(labels) for labels in views])
        return cases_of(np.concatenate(views), patient, site=np.arange(len(patient)) % 2)

    return build


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=str)
@given(extra=patients)
def test_no_patient_is_on_both_sides(cohort_of, protocol, extra):
    cases = cohort_of(extra)
    splits = protocol.splits(cases)
    inner = inner_folds(cases, splits[0].train, 3, np.random.default_rng(0))
    for split in splits + inner:
        assert set(cases.groups[split.train]).isdisjoint(cases.groups[split.test])
    if not isinstance(protocol, Holdout):
        assert {case for split in splits for case in split.test} == set(range(len(cases)))


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=str)
@given(extra=patients, seed=st.integers(0, 99))
def test_splits_ignore_the_order_of_the_rows(cohort_of, protocol, extra, seed):
    def named(cases):
        splits = protocol.splits(cases)
        return [(sorted(cases.ids[s.train]), sorted(cases.ids[s.test])) for s in splits]

    cases = cohort_of(extra)
    assert named(cases) == named(cases.take(np.random.default_rng(seed).permutation(len(cases))))


@pytest.mark.parametrize(
    ("protocol", "trained"),
    [
        (Bootstrap(9), [30, 10]),
        (KFold(), [24, 8]),
        (LeaveOneOut(), [29, 9]),
        (Holdout(0.7), [21, 7]),
    ],
    ids=str,
)
def test_every_training_part_keeps_the_classes_in_proportion(cases_of, protocol, trained):
    cases = cases_of(np.arange(40) < 10)
    for split in protocol.splits(cases):
        assert np.bincount(cases.y[split.train]).tolist() == trained


def test_more_repeats_extend_the_same_splits_and_another_seed_changes_them(cases_of):
    def tests(protocol):
        return [split.test.tolist() for split in protocol.splits(cases_of(np.arange(30) % 2))]

    assert tests(Bootstrap(20))[:5] == tests(Bootstrap(5)) != tests(Bootstrap(5, seed=1))


def test_a_bootstrap_tests_the_only_patient_of_her_kind(cases_of):
    cases = cases_of([0, 1] * 8 + [0], np.arange(17) // 2)
    assert any(16 in split.test for split in Bootstrap(30).splits(cases))


def test_leaving_one_out_does_not_punish_a_model_for_knowing_the_prevalence():
    """Without rebalancing, this model scores every positive case lower, for an AUC of 0."""
    y = np.arange(20) < 7
    assert (
        bench.evaluate(DummyClassifier(), np.zeros((20, 1)), y, protocol=LeaveOneOut()).auc == 0.5
    )


@pytest.mark.parametrize(
    ("protocol", "positives", "remedy", "remedies"),
    [
        (Bootstrap(), 3, "protocol.folds=3, or protocol=loo", [KFold(3, 2), LeaveOneOut()]),
        (KFold(), 4, "protocol=kfold protocol.folds=4, or protocol=loo", [KFold(4, 1)]),
        (Holdout(), 5, "protocol=bootstrap", [Bootstrap(20)]),
        (LeaveOneOut(), 2, "No protocol works with fewer than 3", []),
    ],
)
def test_a_small_cohort_is_refused_with_what_works(protocol, positives, remedy, remedies):
    y = np.arange(12) < positives
    X, model = np.random.default_rng(0).normal(size=(12, 4)), make_pipeline(TTest(), FLDA())
    with pytest.raises(UsageError, match=f"the rarer has {positives}.*{re.escape(remedy)}"):
        bench.evaluate(model, X, y, protocol=protocol)
    for works in remedies:
        result = bench.evaluate(model, X, y, protocol=works)
        assert result.n_failed == 0
        assert 0 <= result.auc_low <= result.auc <= result.auc_high <= 1


@pytest.mark.parametrize(
    ("build", "key"),
    [
        (lambda: Bootstrap(1), "protocol.repeats"),
        (lambda: KFold(2.5), "protocol.folds"),
        (lambda: KFold(repeats=True), "protocol.repeats"),
        (lambda: Holdout(3), "protocol.ratio"),
        (lambda: LeaveOneOut(seed=-1), "seed"),
    ],
)
def test_a_bad_setting_is_named(build, key):
    with pytest.raises(UsageError, match=key):
        build()


@pytest.mark.parametrize(
    ("protocol", "metadata", "message"),
    [
        (LeaveOneSiteOut("scanner"), {}, "12 of 12 cases have no such metadata"),
        (LeaveOneSiteOut(), {"site": ["a"] * 12}, "all cases are of 'a'"),
        (LeaveOneSiteOut(), {"site": ["a", "b"] * 6}, "no AUC can be taken"),
        (External(), {}, "needs a second cohort"),
        (External(), {"cohort": ["train"] * 8 + ["test"] * 4}, "test cohort needs 3"),
        (
            External(),
            {"cohort": ["train"] * 6 + ["test"] * 6, "patients": [*range(11), 1]},
            "Patient '1' is in both cohorts",
        ),
    ],
)
def test_unfit_sites_and_cohorts_are_refused(cases_of, protocol, metadata, message):
    with pytest.raises(UsageError, match=message):
        protocol.splits(cases_of(np.arange(12) % 2, **metadata))
