import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_curve

from bench.evaluation.calibration import Calibration


def test_two_unit_normals_give_the_known_line():
    y = np.arange(40_000) % 2
    learnt = Calibration.learn(np.random.default_rng(0).normal(2 * y), y)
    assert (learnt.slope, learnt.intercept) == pytest.approx((2, -2), abs=0.06)
    assert learnt.sensitive_threshold == pytest.approx(2 - 2.054, abs=0.05)


@given(st.integers(0, 1000), st.integers(4, 200), st.sampled_from([1e-6, 1, 1e6]))
def test_thresholds_do_what_they_promise(seed, n, scale):
    y = np.arange(n) % 2
    scores = scale * np.random.default_rng(seed).normal(y).round(1)
    learnt = Calibration.learn(scores, y)
    false_alarms, hits, _ = roc_curve(y, scores)
    called = scores >= learnt.balanced_threshold
    assert called[y == 1].mean() - called[y == 0].mean() == pytest.approx(max(hits - false_alarms))
    assert np.mean(scores[y == 1] >= learnt.sensitive_threshold) >= 0.98
    assert learnt.slope > 0
