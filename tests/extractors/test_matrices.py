"""Quantising and counting, against slow and obvious twins."""

import doctest
import inspect
from collections import Counter
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.stats import entropy
from skimage.feature import graycomatrix, graycoprops

from bench_methods.extractors.complexity import complexity_curve, complexity_features
from bench_methods.extractors.cooccurrence import cooccurrence_matrices, cooccurrence_statistics
from bench_methods.extractors.glcm import glcm
from bench_methods.extractors.grey_levels import quantise
from bench_methods.extractors.run_length import run_length_matrices

LEVELS = 3
regions = arrays(
    np.uint16, array_shapes(min_dims=2, max_dims=2, max_side=9), elements=st.integers(0, LEVELS)
)


def test_quantising_spans_the_mask_and_zeroes_the_rest():
    image = np.array([[0.2, 0.3, 0.45, 0.6, 1.0]], np.float32)
    assert quantise(image, 4, image < 1).tolist() == [[1, 2, 3, 4, 0]]


@given(low=st.integers(0, 127), span=st.integers(1, 128), unit=st.sampled_from([1, 16, 256, 257]))
def test_quantising_is_exact_on_bin_edges_at_any_bit_depth(low, span, unit):
    grey = np.arange(low, low + span + 1)
    exact = np.minimum(64 * (grey - low) // span + 1, 64)
    assert quantise((grey * unit / 65535).astype(np.float32), 64).tolist() == exact.tolist()


def test_values_that_are_not_finite_are_refused():
    with pytest.raises(ValueError, match="not finite"):
        quantise(np.array([[0, np.nan]], np.float32), 8)


def test_levels_beyond_the_matrix_are_refused():
    with pytest.raises(ValueError, match="levels from 0 to 3"):
        cooccurrence_matrices(np.array([[1, 4]]), 3, [1])
    with pytest.raises(ValueError, match="levels from 0 to 3"):
        run_length_matrices(np.array([[1, -1]]), 3)


@given(regions, st.integers(1, 10))
def test_cooccurrences_match_a_count_of_every_pair(quantised, d):
    (matrices,) = cooccurrence_matrices(quantised, LEVELS, [d])
    pixels = {place: level for place, level in np.ndenumerate(quantised) if level}
    # 45 degrees is up and to the right.
    for matrix, (down, right) in zip(matrices, [(0, d), (-d, d), (-d, 0), (-d, -d)], strict=True):
        counts = np.zeros((LEVELS, LEVELS), int)
        for (row, column), level in pixels.items():
            if other := pixels.get((row + down, column + right)):
                counts[level - 1, other - 1] += 1
        assert matrix.tolist() == (counts + counts.T).tolist()


def test_statistics_of_large_counts_match_scikit_image():
    grey = np.random.default_rng(0).binomial(7, 0.4, (400, 400)).astype(np.uint8)
    grey[:, 1::2] = grey[:, ::2]
    ours = cooccurrence_statistics(cooccurrence_matrices(grey + 1, 8, [1])[0, 0])
    theirs = graycomatrix(grey, [1], [0], 8, symmetric=True, normed=True)
    for name, their_name in [("energy", "ASM"), ("correlation",) * 2, ("contrast",) * 2]:
        assert ours[name] == pytest.approx(graycoprops(theirs, their_name).item())
    assert ours["joint_entropy"] == pytest.approx(entropy(theirs.ravel(), base=2))
    assert ours["cell_deviation"] == pytest.approx(theirs.std())


def test_a_matrix_without_pairs_counts_as_flat():
    empty = cooccurrence_statistics(cooccurrence_matrices(np.ones((1, 1), int), 8, [1])[0, 0])
    flat = cooccurrence_statistics(cooccurrence_matrices(np.ones((9, 9), int), 8, [1])[0, 0])
    assert empty == flat
    assert (flat["correlation"], flat["energy"], flat["joint_entropy"]) == (1, 1, 0)


def test_directions_without_pairs_do_not_dilute_the_average():
    row = np.array([[0, 1, 0, 1]], np.float32)
    assert glcm(row, row >= 0, levels=2)["glcm_contrast_mask_g2_d1"] == 1


@given(regions)
def test_runs_match_grouping_every_line(quantised):
    def diagonals(array):
        return [array.diagonal(k) for k in range(-len(array), array.shape[1])]

    lines = [quantised, diagonals(quantised[::-1]), quantised.T, diagonals(quantised)]
    for matrix, direction in zip(run_length_matrices(quantised, LEVELS), lines, strict=True):
        runs = Counter(
            (level - 1, len(list(run)) - 1)
            for line in direction
            for level, run in groupby(line)
            if level
        )
        assert {cell: count for cell, count in np.ndenumerate(matrix) if count} == runs


@given(regions)
def test_the_complexity_curve_counts_transitions_at_each_threshold(quantised):
    pairs = [
        pair
        for lines in (quantised, quantised.T)
        for pair in zip(lines[:, :-1].ravel(), lines[:, 1:].ravel(), strict=True)
        if min(pair) > 0
    ]
    curve = [sum((a > t) != (b > t) for a, b in pairs) / max(len(pairs), 1) for t in (1, 2)]
    assert complexity_curve(quantised, LEVELS) == pytest.approx(curve)


def test_complexity_features_by_hand():
    features = complexity_features(np.array([[1, 3, 2]]), 3, "box")  # the curve is 0.5, 1
    assert list(features.values()) == pytest.approx([0.75, 1, 5 / 3, 2**0.5 / 3, 0.5])


@pytest.mark.parametrize("function", [cooccurrence_matrices, run_length_matrices, complexity_curve])
def test_the_examples_in_the_docstrings(function):
    assert doctest.testmod(inspect.getmodule(function)) == (0, 1)
