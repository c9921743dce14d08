"""Codes that compare each pixel with a circle of neighbours.

Neighbour 0 is to the right, and the others follow anticlockwise. They are interpolated
bilinearly, and the image's edge is repeated outwards.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numba import njit
from numpy.typing import NDArray

from bench_methods.arrays import Image, Integers
from bench_methods.parameters import whole_number

Codes: TypeAlias = NDArray[np.uint16]

LARGEST_RADIUS = 100

_TIE = np.float32(1e-6)
"""Of the centre's value. Closer than this is equal, or rounding would decide the frequent ties."""


class TernaryPatterns(NamedTuple):
    """Each is indexed [upper or lower, row, column]."""

    codes: Codes
    variances: Image


def uniform_patterns(image: Image, points: int, radius: int) -> Codes:
    """Rotation-invariant uniform binary patterns (Ojala, Pietikäinen and Mäenpää).

    The code is the number of neighbours at least as bright as the centre if they form one arc,
    and `points + 1` if they do not.
    """
    codes = np.zeros(image.shape, np.uint16)
    _uniform(*_circle(image, whole_number("points", points, 4, 64), radius), codes)
    return codes


def ternary_patterns(image: Image, points: int, radius: int) -> TernaryPatterns:
    """Ternary patterns with a threshold per pixel (Yin, Yan and Song, 2017).

    With d the neighbours' differences from the centre and t their standard deviation, bit p of
    the upper code is d[p] > t, and of the lower d[p] < -t. The upper variance is that of
    max(d, 0), and the lower that of min(d, 0).
    """
    shape = (2, *image.shape)
    patterns = TernaryPatterns(np.zeros(shape, np.uint16), np.zeros(shape, np.float32))
    _ternary(*_circle(image, whole_number("points", points, 4, 12), radius), *patterns)
    return patterns


def _circle(image: Image, points: int, radius: int) -> tuple[Image, Integers, Image, int]:
    """The padded image, each neighbour's top left pixel and its fractions beyond, the padding."""
    margin = whole_number("radius", radius, 1, LARGEST_RADIUS) + 1
    angles = 2 * np.pi * np.arange(points) / points
    places = margin + np.round(radius * np.column_stack([-np.sin(angles), np.cos(angles)]), 5)
    corners, fractions = np.divmod(places, 1)
    padded = np.ascontiguousarray(np.pad(image, margin, "edge"), np.float32)
    return padded, corners.astype(np.intp), fractions.astype(np.float32), margin


@njit(cache=True)
def _differences(
    padded: Image, corners: Integers, fractions: Image, centre: Image, row: int, out: Image
) -> None:
    """Each neighbour minus the centre, along one row."""
    for p in range(len(corners)):
        top, left = row + corners[p, 0], corners[p, 1]
        down, right = fractions[p, 0], fractions[p, 1]
        above, below, difference = padded[top, left:], padded[top + 1, left:], out[p]
        for c in range(len(difference)):
            upper = above[c] - centre[c] + right * (above[c + 1] - above[c])
            lower = below[c] - centre[c] + right * (below[c + 1] - below[c])
            difference[c] = upper + down * (lower - upper)


@njit(cache=True)
def _uniform(padded: Image, corners: Integers, fractions: Image, margin: int, codes: Codes) -> None:
    points, width = len(corners), codes.shape[1]
    differences = np.zeros((points, width), np.float32)
    changes = np.zeros(width, np.uint16)
    for row in range(len(codes)):
        centre, code = padded[row + margin, margin:], codes[row]
        _differences(padded, corners, fractions, centre, row, differences)
        for p in range(points):
            this, previous = differences[p], differences[p - 1]
            for c in range(width):
                tie = -_TIE * abs(centre[c])
                code[c] += this[c] >= tie
                changes[c] += (this[c] >= tie) != (previous[c] >= tie)
        for c in range(width):
            code[c] = code[c] if changes[c] <= 2 else points + 1
            changes[c] = 0


@njit(cache=True)
def _ternary(
    padded: Image, corners: Integers, fractions: Image, margin: int, codes: Codes, variances: Image
) -> None:
    points, width = len(corners), codes.shape[2]
    share, zero = np.float32(1 / points), np.float32(0)
    differences = np.zeros((points, width), np.float32)
    for row in range(codes.shape[1]):
        centre = padded[row + margin, margin:]
        _differences(padded, corners, fractions, centre, row, differences)
        means, thresholds = np.zeros((2, width), np.float32), np.zeros(width, np.float32)
        for side in range(2):
            sign, mean, variance = np.float32(1 - 2 * side), means[side], variances[side, row]
            for p in range(points):
                for c in range(width):
                    mean[c] += share * max(sign * differences[p, c], zero)
            for p in range(points):
                for c in range(width):
                    gap = max(sign * differences[p, c], zero) - mean[c]
                    variance[c] += share * gap * gap
        for c in range(width):
            # The two parts never overlap, so their covariance is the product of their means.
            product = means[0, c] * means[1, c]
            whole = variances[0, row, c] + variances[1, row, c] + product + product
            thresholds[c] = np.sqrt(whole) + _TIE * abs(centre[c])
        for side in range(2):
            sign, code = np.float32(1 - 2 * side), codes[side, row]
            for p in range(points):
                bit = np.uint16(1 << p)
                for c in range(width):
                    code[c] += bit * (sign * differences[p, c] > thresholds[c])
