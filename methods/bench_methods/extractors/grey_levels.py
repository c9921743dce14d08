"""Discrete grey levels, on which histograms and texture matrices are counted."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bench_methods.arrays import Floats, Image, Mask
from bench_methods.parameters import whole_number

Levels: TypeAlias = NDArray[np.uint16]
"""Grey levels from 1 upwards; 0 marks a pixel outside the region."""

_NUDGE = 0.002
"""Of a bin. Whole grey values often sit on a bin's edge, where rounding must not pick the side."""


def quantise(image: Image, levels: int, mask: Mask | None = None) -> Levels:
    """Cut the region's own range into equal bins: IBSI's fixed bin number.

    Gain, offset and bit depth therefore change nothing. A flat region is all level 1.
    """
    levels = whole_number("levels", levels, 2, 256)
    values = image if mask is None else image[mask]
    low, span = values.min(), float(values.max() - values.min())
    if not np.isfinite(span):
        raise ValueError("image holds values that are not finite")
    scaled = image - low
    scaled /= span or 1.0
    scaled *= levels
    scaled += 1 + _NUDGE
    quantised = np.clip(scaled, 1, levels, out=scaled).astype(np.uint16)
    return quantised if mask is None else quantised * mask


def checked_levels(quantised: Levels, levels: int) -> Levels:
    """The array as the counting kernels take it; they do not check their indices."""
    if quantised.ndim != 2 or quantised.min() < 0 or quantised.max() > levels:
        raise ValueError(f"quantised must be a 2-D array of levels from 0 to {levels}")
    return np.require(quantised, np.uint16, ["C", "W"])


def entropy(shares: Floats) -> Floats:
    """Shannon's entropy in bits, along the last axis."""
    return 0.0 - (shares * np.log2(np.maximum(shares, 1e-300))).sum(axis=-1)
