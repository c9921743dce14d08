"""First-order statistics of grey values and of their histogram, as IBSI defines them."""

import numpy as np

from bench_methods.arrays import Features, Floats, Image, Integers
from bench_methods.extractors.grey_levels import entropy, quantise


def intensity_features(pixels: Image) -> Features:
    """IBSI's 18 intensity statistics, and the standard deviation."""
    values, counts = np.unique(pixels, return_counts=True)
    statistics = _distribution(values.astype(float), counts)
    mean_square = statistics["variance"] + statistics["mean"] ** 2
    statistics |= {
        "energy": mean_square * pixels.size,
        "root_mean_square": mean_square**0.5,
        "deviation": statistics["variance"] ** 0.5,
    }
    return {f"intensity_{name}": value for name, value in statistics.items()}


def histogram_features(pixels: Image, levels: int) -> Features:
    """IBSI's 23 statistics of the histogram of quantised values."""
    counts = np.bincount(quantise(pixels, levels).ravel(), minlength=levels + 1)[1:]
    present = np.flatnonzero(counts)
    shares, slopes = counts / pixels.size, np.gradient(counts)
    statistics = _distribution((present + 1).astype(float), counts[present])
    modes = np.flatnonzero(counts == counts.max()) + 1
    statistics |= {
        "mode": modes[np.abs(modes - statistics["mean"]).argmin()],
        "entropy": float(entropy(shares)),
        "uniformity": (shares**2).sum(),
        "maximum_gradient": slopes.max(),
        "maximum_gradient_level": slopes.argmax() + 1,
        "minimum_gradient": slopes.min(),
        "minimum_gradient_level": slopes.argmin() + 1,
    }
    return {f"histogram_{name}_g{levels}": float(value) for name, value in statistics.items()}


def _distribution(values: Floats, counts: Integers) -> Features:
    """Statistics of ascending distinct values. A ratio whose divisor is zero is 0."""
    ends, shares = counts.cumsum(), counts / counts.sum()
    ranks = np.array([0.1, 0.25, 0.5, 0.75, 0.9]) * (ends[-1] - 1)
    below, above = values[np.searchsorted(ends, [np.floor(ranks), np.ceil(ranks)], side="right")]
    p10, p25, median, p75, p90 = below + (above - below) * (ranks % 1)

    mean = (shares * values).sum()
    squares = (values - mean) ** 2
    variance = (shares * squares).sum()
    central = shares * ((p10 <= values) & (values <= p90))
    central /= central.sum() or 1
    statistics = {
        "mean": mean,
        "variance": variance,
        "skewness": (shares * squares * (values - mean)).sum() / variance**1.5 if variance else 0,
        "kurtosis": (shares * squares**2).sum() / variance**2 - 3 if variance else 0,
        "median": median,
        "minimum": values[0],
        "p10": p10,
        "p90": p90,
        "maximum": values[-1],
        "interquartile_range": p75 - p25,
        "range": values[-1] - values[0],
        "mean_absolute_deviation": (shares * np.abs(values - mean)).sum(),
        "robust_absolute_deviation": (central * np.abs(values - (central * values).sum())).sum(),
        "median_absolute_deviation": (shares * np.abs(values - median)).sum(),
        "variation": np.sqrt(variance) / mean if mean else 0,
        "quartile_dispersion": (p75 - p25) / (p75 + p25) if p75 + p25 else 0,
    }
    return {name: float(value) for name, value in statistics.items()}
