"""How well an image matches shifted copies of itself."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from bench_methods.arrays import Floats, Image, Integers

Shifts = Sequence[tuple[int, int]]
"""Rows down (never negative) and columns to the right."""


def autocorrelations(image: Image, shifts: Shifts) -> tuple[Floats, Floats]:
    """The autocovariance and the autocorrelation at each shift, over their values at none.

    Eqs. 3.32 and 3.31 of Muñoz Meza (2014). Both are 1 for a flat image, and for a shift that
    leaves no overlap.
    """
    mean, (first, second, product, _, _) = _overlap_means(image, [(0, 0), *shifts])
    uncentred = product + mean * (first + second) + mean**2
    return _ratio(product[1:], product[0]), _ratio(uncentred[1:], uncentred[0])


def shift_correlations(image: Image, shifts: Shifts) -> Floats:
    """Pearson's correlation of the image with each shifted copy; 1 where it is undefined."""
    _, (first, second, product, first_square, second_square) = _overlap_means(image, shifts)
    variances = np.array([first_square - first**2, second_square - second**2])
    variances[variances < 1e-10 * np.array([first_square, second_square])] = 0  # rounding alone
    return _ratio(product - first * second, np.sqrt(variances.prod(axis=0)))


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.ones_like(top), where=np.isfinite(top) & (bottom > 0))


def _overlap_means(image: Image, shifts: Shifts) -> tuple[float, Floats]:
    """The image's mean, and with it removed the means of a, b, ab, a² and b² in each overlap."""
    mean = float(image.mean(dtype=float))
    centred = np.subtract(image, mean, dtype=float, order="C")
    return mean, _overlap_kernel(centred, np.array(shifts, np.intp))


@njit(cache=True, error_model="numpy", fastmath={"reassoc", "contract"})
def _overlap_kernel(values: Floats, shifts: Integers) -> Floats:
    height, width = values.shape
    means = np.empty((5, len(shifts)))
    for k in range(len(shifts)):
        down, right = shifts[k, 0], shifts[k, 1]
        rows, columns = max(height - down, 0), max(width - abs(right), 0)
        a, b, ab, aa, bb = 0.0, 0.0, 0.0, 0.0, 0.0
        for row in range(rows):
            here, there = values[row, max(-right, 0) :], values[row + down, max(right, 0) :]
            for c in range(columns):
                a += here[c]
                b += there[c]
                ab += here[c] * there[c]
                aa += here[c] * here[c]
                bb += there[c] * there[c]
        for i, total in enumerate((a, b, ab, aa, bb)):
            means[i, k] = total / (rows * columns)
    return means
