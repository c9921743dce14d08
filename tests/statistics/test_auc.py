import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu

from bench.statistics.auc import aucs_by_part
from bench.statistics.influence import when_tested_once

entries = st.tuples(st.integers(-3, 3), st.integers(0, 1), st.integers(0, 3))


@given(st.lists(entries, min_size=1, max_size=60))
def test_each_part_gets_mann_and_whitneys_share_or_nan(rows):
    score, y, part = np.array(rows).T
    for index, area in enumerate(aucs_by_part(score.astype(float), y, part, 5)):
        positives, negatives = (score[(part == index) & (y == label)] for label in (1, 0))
        if positives.size and negatives.size:
            u = mannwhitneyu(positives, negatives, method="asymptotic").statistic
            assert area == pytest.approx(u / positives.size / negatives.size)
        else:
            assert np.isnan(area)


def variance(score, y, groups, part=None):
    part = np.zeros_like(y) if part is None else part
    return np.square(when_tested_once(score, np.arange(len(y)), part, y, groups).influences).sum()


def test_copies_of_a_view_add_no_certainty():
    y, patient = np.arange(40) % 2, np.arange(40)
    score = np.random.default_rng(0).normal(y)
    thrice = np.repeat(patient, 3)
    assert variance(score[thrice], y[thrice], thrice) == pytest.approx(variance(score, y, patient))
    assert variance(score[thrice], y[thrice], np.arange(120)) < variance(score, y, patient) / 2


def test_clustered_variance_is_that_seen_across_cohorts():
    """Each patient has lesions of either class, and a brightness that lifts all her scores."""
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(50), 3)
    aucs, estimates = [], []
    for _ in range(800):
        y = (rng.random(150) < rng.random(50)[patient]).astype(np.intp)
        score = y + rng.normal(size=50)[patient] + rng.normal(0, 0.3, 150)
        aucs.append(aucs_by_part(score, y, 0 * y, 1))
        estimates.append(variance(score, y, patient))
    assert np.mean(estimates) == pytest.approx(np.var(aucs), rel=0.12)


def test_a_sites_lone_positive_patient_is_not_taken_as_certain():
    y, patient = np.arange(60) % 2, np.arange(60)
    score, site = np.random.default_rng(0).normal(2 * y), patient // 40
    y[41:], y[40], score[40] = 0, 1, -9
    assert variance(score, y, patient, site) > 10 * variance(score[:40], y[:40], patient[:40])
