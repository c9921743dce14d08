"""Sobel gradients within a lesion and across its outline."""

import numpy as np
from numba import njit

from bench_methods.arrays import Image, Mask
from bench_methods.extractors.outline import Polygon, equivalent_ellipse
from bench_methods.extractors.regions import crop

_SMOOTH, _DIFFERENCE = np.array([1, 4, 6, 4, 1]), np.array([-1, -2, 0, 2, 1])
_SOBEL_5 = np.outer(_SMOOTH, _DIFFERENCE) + 1j * np.outer(_DIFFERENCE, _SMOOTH)


def mean_gradient(image: Image, mask: Mask) -> float:
    """The mean magnitude of the 3 x 3 Sobel gradient in a mask, in grey levels a pixel."""
    image, mask = crop(image, mask, margin=1)
    return _sobel_sum(np.pad(image, 1, "edge"), mask) / 8 / np.count_nonzero(mask)


@njit(cache=True)
def _sobel_sum(padded: Image, mask: Mask) -> float:
    totals = np.zeros(mask.shape[1])
    for row in range(mask.shape[0]):
        up, at, down, inside = padded[row], padded[row + 1], padded[row + 2], mask[row]
        for c in range(len(inside)):
            level = at[c + 2] - at[c]
            upright = down[c + 1] - up[c + 1]
            falling, rising = down[c + 2] - up[c], up[c + 2] - down[c]
            dx, dy = falling + rising + level + level, falling - rising + upright + upright
            totals[c] += np.sqrt(dx * dx + dy * dy) * inside[c]
    return totals.sum()


def radial_gradient(image: Image, outline: Polygon) -> float:
    """The share of the 5 x 5 Sobel gradient on an outline that points away from its centroid.

    A dark disc on a bright ground gives 1, a bright one -1, and a flat image 0.
    """
    window = np.arange(-2, 3)
    rows = np.clip(np.rint(outline.imag).astype(int)[:, None] + window, 0, image.shape[0] - 1)
    columns = np.clip(np.rint(outline.real).astype(int)[:, None] + window, 0, image.shape[1] - 1)
    places = rows[:, :, None] * image.shape[1] + columns[:, None, :]
    windows = image.take(places.reshape(len(outline), -1))
    gradients = (windows - windows[:, :1]) @ _SOBEL_5.ravel()  # so that flat is exactly 0
    outward = np.sign(outline - equivalent_ellipse(outline).centre)
    strength = np.abs(gradients).sum()
    return float((gradients * outward.conj()).real.sum() / strength) if strength else 0.0
