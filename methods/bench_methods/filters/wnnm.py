"""Denoising by weighted nuclear norm minimisation, a rival filter of Li, Lü, Tan and Yan."""

import numpy as np
from numba import njit
from numpy.lib.stride_tricks import sliding_window_view

from bench_methods.arrays import Image, Integers
from bench_methods.filters.contrast import stretch
from bench_methods.parameters import check_count, check_number

_FEEDBACK = 0.1
"""The share of what was removed that each further round starts by putting back."""

_NOISE_LEFT = 0.2
"""Each round assumes this share of the noise that the round before assumed."""

_GROUPS_AT_ONCE = 256


def wnnm(
    image: Image,
    *,
    noise: float = 0.06,
    patch: int = 5,
    similar: int = 32,
    search: int = 8,
    iterations: int = 2,
) -> Image:
    """Stack similar patches into matrices, and shrink their weak singular values most.

    `noise` is a standard deviation, as a share of the image's range. Reference patches of
    `patch` x `patch` pixels tile the image; each gathers the `similar` closest patches within
    `search` pixels. A pixel becomes the mean of all its estimates.
    """
    check_number("noise", noise, 0, 1)
    check_count("patch", patch, 2)
    check_count("search", search)
    check_count("iterations", iterations)
    check_count("similar", similar, 2)
    check_number("similar", similar, 2, (2 * search + 1) ** 2)
    estimate = noisy = stretch(image)
    for done in range(iterations):
        start = estimate + _FEEDBACK * (noisy - estimate)
        estimate = _denoise(start, noise * _NOISE_LEFT**done, patch, similar, search)
    return np.clip(estimate * np.ptp(image) + image.min(), 0, 1)


def _denoise(image: Image, noise: float, patch: int, similar: int, search: int) -> Image:
    height, width = image.shape
    padded = np.pad(image, (search, search + patch), mode="symmetric")
    patches = sliding_window_view(padded, (patch, patch))
    sums, counts = np.zeros_like(padded), np.zeros_like(padded)
    corners = np.mgrid[0:height:patch, 0:width:patch].reshape(2, -1) + search
    for first in range(0, corners.shape[1], _GROUPS_AT_ONCE):
        tops, lefts = corners[:, first : first + _GROUPS_AT_ONCE]
        distances = _distances(padded, tops, lefts, patch, search)
        down, across = np.divmod(_closest(distances, similar), 2 * search + 1)
        rows, columns = tops[:, None] + down - search, lefts[:, None] + across - search
        groups = patches[rows, columns].reshape(len(tops), similar, -1)
        _add_patches(sums, counts, _shrink(groups, noise), rows, columns, patch)
    inside = np.s_[search : search + height, search : search + width]
    return sums[inside] / counts[inside]


def _closest(distances: Image, count: int) -> Integers:
    """Each row's `count` smallest. Ties go to the first, so that all processors agree."""
    # The bits of floats that are not negative sort as the floats do.
    keys = distances.view(np.int32).astype(np.int64) << 32 | np.arange(distances.shape[1])
    keys[:, distances.shape[1] // 2] -= 1 << 32  # the reference itself is always among them
    return np.sort(keys)[:, :count] & 0xFFFFFFFF


def _shrink(groups: Image, noise: float) -> Image:
    """Solve s' = s - C / s' for each singular value s, or drop it where there is no solution.

    C = 4 √(2n) noise² for n patches. The eigenvalues of the small scatter matrix are the s², and
    cost far less than a singular value decomposition.
    """
    mean = groups.mean(axis=1, keepdims=True)
    centred = groups - mean
    limit = 16 * (2 * groups.shape[1]) ** 0.5 * noise**2
    # No s² exceeds the sum of them all, so quiet groups need no decomposition.
    busy = np.einsum("gnp,gnp->g", centred, centred) > limit
    varied = centred[busy]
    squares, axes = np.linalg.eigh(varied.mT @ varied)
    room = 1 - limit / np.maximum(squares, 1e-20)
    gains = np.where(room > 0, (1 + np.sqrt(np.abs(room))) / 2, 0)
    shrunk = np.repeat(mean, groups.shape[1], axis=1)
    shrunk[busy] += (varied @ axes * gains[:, None]) @ axes.mT
    return shrunk


@njit(cache=True)
def _distances(image: Image, tops: Integers, lefts: Integers, patch: int, search: int) -> Image:
    """Squared distances from each reference patch to those around it, row by row."""
    side = 2 * search + 1
    distances = np.zeros((len(tops), side * side), np.float32)
    window = np.zeros((side + patch) * (side + patch), np.float32)
    sums = np.zeros(side * (side + patch), np.float32)
    # With the search window laid out flat, each pixel of the patch is one long vector loop.
    stride = side + patch
    for group in range(len(tops)):
        for row in range(stride):
            for column in range(stride):
                value = image[tops[group] - search + row, lefts[group] - search + column]
                window[row * stride + column] = value
        sums[:] = 0
        for row in range(patch):
            for column in range(patch):
                shifted = window[row * stride + column :]
                value = shifted[search * stride + search]
                for place in range(len(sums)):
                    sums[place] += (shifted[place] - value) * (shifted[place] - value)
        for row in range(side):
            for column in range(side):
                distances[group, row * side + column] = sums[row * stride + column]
    return distances


@njit(cache=True)
def _add_patches(
    sums: Image, counts: Image, groups: Image, tops: Integers, lefts: Integers, patch: int
) -> None:
    for group in range(groups.shape[0]):
        for member in range(groups.shape[1]):
            top, left = tops[group, member], lefts[group, member]
            for row in range(patch):
                for column in range(patch):
                    sums[top + row, left + column] += groups[group, member, row * patch + column]
                    counts[top + row, left + column] += 1
