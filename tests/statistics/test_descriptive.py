from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from bench.statistics import descriptive
from bench.statistics.letters import shared_letters


@pytest.mark.parametrize("n", range(2, 15))
def test_qn_is_unbiased_in_small_normal_samples(n):
    samples = np.random.default_rng(n).normal(0, 3, (12_000 // n, n))
    assert np.mean([descriptive.qn(sample) for sample in samples]) == pytest.approx(3, rel=0.04)


def test_undefined_statistics_are_nan():
    same, few = np.ones(20), np.array([0.7])
    assert descriptive.qn(same) == 0
    undefined = [descriptive.qn(few), descriptive.shapiro_p(few), descriptive.shapiro_p(same)]
    undefined += [*descriptive.kruskal([same, same]), *descriptive.kruskal([np.arange(9.0)])]
    assert np.isnan(undefined).all()
    assert (descriptive.dunn([same, same]) == 1).all()


@given(st.integers(1, 9).flatmap(lambda n: arrays(bool, (n, n))))
def test_two_share_a_letter_exactly_if_they_are_not_apart(matrix):
    apart = np.triu(matrix, 1) | np.triu(matrix, 1).T
    letters = shared_letters(apart)
    assert letters[0].startswith("a")
    assert all(letters)
    for i, j in combinations(range(len(apart)), 2):
        assert set(letters[i]).isdisjoint(letters[j]) == apart[i, j]


def test_letters_beyond_the_alphabet_are_written_as_runs():
    rank = np.arange(40)
    letters = shared_letters(abs(rank - rank[:, None]) > 3)
    assert [letters[i] for i in (0, 1, 10, 27, 39)] == ["a", "a-b", "h-k", "y-ab", "ak"]
