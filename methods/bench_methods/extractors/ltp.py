"""Adaptive local ternary patterns (Yin, Yan and Song, doi 10.13929/j.1003-3289.201710047)."""

import numpy as np

from bench_methods.arrays import Features, Image, Mask
from bench_methods.extractors.local_patterns import LARGEST_RADIUS, Codes, ternary_patterns
from bench_methods.extractors.regions import crop
from bench_methods.parameters import whole_number


def ltp(image: Image, mask: Mask, *, points: int = 8, radius: int = 1) -> Features:
    """Histograms of the upper and of the lower code, each pixel weighted by its variance."""
    image, mask = crop(image, mask, margin=whole_number("radius", radius, 1, LARGEST_RADIUS))
    patterns = ternary_patterns(image, points, radius)
    return {
        f"ltp_{side}_{code:0{points}b}_p{points}_r{radius}": share
        for side, codes, variances in zip(("upper", "lower"), *patterns, strict=True)
        for code, share in enumerate(_shares(codes, variances, mask, 2**points))
    }


def _shares(codes: Codes, weights: Image, mask: Mask, bins: int) -> list[float]:
    """Each code's share of the weight within a mask; all zero where there is no weight."""
    totals = np.zeros(bins)
    for top in range(0, len(mask), 64):  # in bands, as bincount copies its input to 64 bits
        band = np.s_[top : top + 64]
        totals += np.bincount(codes[band][mask[band]], weights[band][mask[band]], bins)
    return (totals / (totals.sum() or 1)).tolist()
