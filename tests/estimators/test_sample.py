import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench_methods.sample import Sample

rows = st.lists(st.tuples(st.integers(0, 9), st.booleans(), st.integers(0, 7)), min_size=1)


def unpack(cases):
    values, y, groups = map(np.array, zip(*cases, strict=True))
    return np.column_stack([values, -values]).astype(float), y, groups


@given(rows)
def test_counting_copies_loses_nothing(cases):
    X, y, groups = unpack(cases)
    sample = Sample.of(X, y, groups)
    whole = sample[sample.rows]
    assert len(sample.y) == len(set(cases))
    restored = zip(whole.X[:, 0], whole.y, np.unique(groups)[whole.groups], strict=True)
    assert sorted(restored) == sorted(cases)


@given(rows)
def test_no_group_is_on_both_sides_of_a_fold(cases):
    sample = Sample.of(*unpack(cases))
    for train, test in sample.folds():
        assert test.any()
        assert set(sample.y[train]) == {False, True}
        assert not set(sample.groups[train]) & set(sample.groups[test])


@given(rows)
def test_without_groups_identical_rows_stay_together(cases):
    sample = Sample.of(*unpack(cases)[:2])
    for train, test in sample.folds():
        assert not set(sample.X[train, 0]) & set(sample.X[test, 0])


def test_folds_test_each_case_once_and_share_out_the_rare_class(cohort):
    X, y = cohort(50, 2, prevalence=0.1)
    tests = np.array([test for _, test in Sample.of(X, y == 1).folds()])
    assert (tests.sum(axis=0) == 1).all()
    assert (tests @ y).tolist() == [1] * 5


def test_groups_of_the_wrong_length_are_refused(cohort):
    X, y = cohort(10, 2)
    with pytest.raises(ValueError, match="groups"):
        Sample.of(X, y == 1, groups=[1, 2])
