"""Grey-level co-occurrence matrices and their statistics, as IBSI defines them.

Zwanenburg et al., The Image Biomarker Standardisation Initiative, arXiv:1612.07003.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numba import njit, uintp
from numpy.typing import NDArray

from bench_methods.arrays import Features, Floats, Integers
from bench_methods.extractors.grey_levels import Levels, checked_levels, entropy

Counts: TypeAlias = NDArray[np.uint32]

DIRECTIONS = {0: (0, 1), 45: (1, -1), 90: (1, 0), 135: (1, 1)}
"""A step of (rows, columns) along each angle, in degrees anticlockwise on the screen."""

_N_LOG_N = np.arange(4096) * np.log2(np.maximum(np.arange(4096), 1))


def cooccurrence_matrices(quantised: Levels, levels: int, distances: Sequence[int]) -> Counts:
    """Symmetric counts of pairs of levels, indexed [distance, direction, level - 1, level - 1].

    A diagonal neighbour at distance d is d rows and d columns away. Pairs with a pixel of level 0
    are left out.

    >>> cooccurrence_matrices(np.array([[1, 1, 2]]), 2, [1])[0, 0].tolist()
    [[2, 1], [1, 0]]
    """
    if min(distances, default=0) < 1:
        raise ValueError(f"distances must be at least 1, not {distances}")
    offsets = np.array([(d * r, d * c) for d in distances for r, c in DIRECTIONS.values()], np.intp)
    matrices = np.empty((len(offsets), levels, levels), np.uint32)
    _count_pairs(checked_levels(quantised, levels), offsets, matrices)
    return matrices.reshape(len(distances), len(DIRECTIONS), levels, levels)


@njit(cache=True)
def _count_pairs(quantised: Levels, offsets: Integers, matrices: Counts) -> None:
    height, width = quantised.shape
    side = matrices.shape[1] + 1
    cells = np.empty(width, np.uint32)
    for k in range(len(offsets)):
        down, right = offsets[k, 0], offsets[k, 1]
        counts = np.zeros(side * side, np.uint32)
        pairs = width - abs(right)
        for row in range(height - down):
            here, there = quantised[row, max(-right, 0) :], quantised[row + down, max(right, 0) :]
            for c in range(pairs):  # apart from the counting, this loop vectorises
                cells[c] = here[c] * np.uint32(side) + there[c]
            for c in range(pairs):
                counts[cells[c]] += 1
        for i in range(1, side):
            for j in range(1, side):
                matrices[k, i - 1, j - 1] = (
                    counts[uintp(i * side + j)] + counts[uintp(j * side + i)]
                )


def cooccurrence_statistics(matrices: Counts) -> dict[str, Floats]:
    """IBSI's 25 statistics of symmetric matrices, and the deviation of their cells.

    Each has the shape of the leading axes. A matrix without pairs counts as that of a flat region,
    whose correlation is 1.
    """
    levels = matrices.shape[-1]
    stack = np.require(matrices, np.uint32, ["C", "W"]).reshape(-1, levels, levels)
    marginal, by_difference = np.zeros((2, len(stack), levels))
    by_sum, by_cell = np.zeros((len(stack), 2 * levels - 1)), np.zeros((3, len(stack)))
    _project(stack, _N_LOG_N, marginal, by_sum, by_difference, by_cell)
    maximum, energy, joint_entropy = by_cell

    gap = np.arange(levels, dtype=float)
    mean = _expect(gap + 1, marginal)
    centred_sum = np.arange(2, 2 * levels + 1) - 2 * mean[:, None]
    squares = by_sum * centred_sum**2
    sum_variance = squares.sum(axis=1)
    dissimilarity, contrast = _expect(gap, by_difference), _expect(gap**2, by_difference)
    variance, covariance = (sum_variance + contrast) / 4, (sum_variance - contrast) / 4
    marginal_entropy = entropy(marginal)
    information = np.maximum(2 * marginal_entropy - joint_entropy, 0)
    flat = contrast + sum_variance == 0

    statistics = {
        "joint_maximum": maximum,
        "joint_average": mean,
        "joint_variance": variance,
        "joint_entropy": joint_entropy,
        "difference_average": dissimilarity,
        "difference_variance": contrast - dissimilarity**2,
        "difference_entropy": entropy(by_difference),
        "sum_average": 2 * mean,
        "sum_variance": sum_variance,
        "sum_entropy": entropy(by_sum),
        "energy": energy,
        "contrast": contrast,
        "dissimilarity": dissimilarity,
        "inverse_difference": _expect(1 / (1 + gap), by_difference),
        "inverse_difference_normalised": _expect(1 / (1 + gap / levels), by_difference),
        "inverse_difference_moment": _expect(1 / (1 + gap**2), by_difference),
        "inverse_difference_moment_normalised": _expect(
            1 / (1 + (gap / levels) ** 2), by_difference
        ),
        "inverse_variance": _expect(1 / gap[1:] ** 2, by_difference[:, 1:]),
        "correlation": (covariance + flat) / (variance + flat),
        "autocorrelation": covariance + mean**2,
        "cluster_tendency": sum_variance,
        "cluster_shade": _expect(centred_sum, squares),
        "cluster_prominence": _expect(centred_sum**2, squares),
        "information_correlation_1": -information / (marginal_entropy + flat),
        "information_correlation_2": np.sqrt(1 - np.exp(-2 * information)),
        "cell_deviation": np.sqrt(np.maximum(energy - levels**-2.0, 0)) / levels,
    }
    return {name: values.reshape(matrices.shape[:-2]) for name, values in statistics.items()}


def _expect(values: Floats, shares: Floats) -> Floats:
    return (values * shares).sum(axis=1)


@njit(cache=True, error_model="numpy")
def _project(
    matrices: Counts,
    n_log_n: Floats,
    marginal: Floats,
    by_sum: Floats,
    by_difference: Floats,
    by_cell: Floats,
) -> None:
    """Fill in the distributions of i, i + j and |i - j|, and the maximum, energy and entropy."""
    levels = matrices.shape[1]
    for k in range(len(matrices)):
        total, largest, squares, logs = 0.0, 0.0, 0.0, 0.0
        for i in range(levels):
            row = matrices[k, i]
            in_row = 0
            for j in range(levels):
                in_row += row[j]
            marginal[k, i] = in_row
            total += in_row
            upper, sums, differences = row[i:], by_sum[k, 2 * i :], by_difference[k]
            for gap in range(len(upper)):
                count, copies = float(upper[gap]), 2.0 if gap else 1.0
                sums[gap] += copies * count
                differences[gap] += copies * count
                largest = max(largest, count)
                squares += copies * count * count
                known = upper[gap] < len(n_log_n)
                logs += copies * (n_log_n[upper[gap]] if known else count * np.log2(count))
        if total == 0:
            total = largest = squares = marginal[k, 0] = by_sum[k, 0] = by_difference[k, 0] = 1.0
        for i in range(levels):
            marginal[k, i] /= total
            by_difference[k, i] /= total
        for i in range(2 * levels - 1):
            by_sum[k, i] /= total
        by_cell[0, k], by_cell[1, k] = largest / total, squares / (total * total)
        by_cell[2, k] = np.log2(total) - logs / total if largest < total else 0.0


def averaged_cooccurrence(
    quantised: Levels, levels: int, region: str, statistics: Sequence[str] = (), distance: int = 1
) -> Features:
    """Features named after a region: the statistics (or all), over the directions with pairs."""
    (matrices,) = cooccurrence_matrices(quantised, levels, [distance])
    occupied = matrices.any(axis=(1, 2))
    values = cooccurrence_statistics(matrices[occupied] if occupied.any() else matrices)
    return {
        f"glcm_{name}_{region}_g{levels}_d{distance}": float(values[name].mean())
        for name in statistics or values
    }
