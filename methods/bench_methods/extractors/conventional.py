"""The conventional features of Yin, Yan and Song (doi 10.13929/j.1003-3289.201710047)."""

import numpy as np

from bench_methods.arrays import Features, Floats, Image, Integers, Mask
from bench_methods.extractors.intensity import histogram_features, intensity_features
from bench_methods.extractors.regions import crop

LAGS = np.array([1, 2, 4, 8, 16])
SCALES = {"d1_to_16": slice(0, 5), "d1_to_4": slice(0, 3), "d4_to_16": slice(2, 5)}


def conventional(image: Image, mask: Mask, *, levels: int = 64) -> Features:
    """Histogram statistics, grey statistics and fractal dimensions within a mask."""
    image, mask = crop(image, mask)
    pixels = image[mask]
    features = histogram_features(pixels, levels) | intensity_features(pixels)
    steps = np.array([_mean_step(image, mask, lag) for lag in LAGS])
    for name, scale in SCALES.items():
        features[f"fractal_dimension_{name}"] = _fractal_dimension(LAGS[scale], steps[scale])
    return features


def _mean_step(image: Image, mask: Mask, lag: int) -> float:
    """The mean absolute difference of the mask's pixels `lag` apart in a row or a column."""
    total, count = 0.0, 0
    for here, there in ((np.s_[lag:, :], np.s_[:-lag, :]), (np.s_[:, lag:], np.s_[:, :-lag])):
        both = mask[here] & mask[there]
        steps = image[here] - image[there]
        steps *= both
        total += np.abs(steps, out=steps).sum(dtype=float)
        count += int(np.count_nonzero(both))
    return total / max(count, 1)


def _fractal_dimension(lags: Integers, steps: Floats) -> float:
    """3 - H, where steps grow as lag ** H: 2 for a smooth or flat surface, 3 for white noise."""
    measured = steps > 0
    if measured.sum() < 2:
        return 2.0
    return float(3 - np.polyfit(np.log(lags[measured]), np.log(steps[measured]), 1)[0])
