"""The complexity curve: how often neighbouring pixels fall on opposite sides of a threshold."""

import numpy as np

from bench_methods.arrays import Features, Floats
from bench_methods.extractors.cooccurrence import cooccurrence_matrices
from bench_methods.extractors.grey_levels import Levels, entropy


def complexity_curve(quantised: Levels, levels: int) -> Floats:
    """For t = 1 .. levels - 1, the share of 4-neighbour pairs with just one level above t.

    >>> complexity_curve(np.array([[1, 3, 2]]), 3).tolist()
    [0.5, 1.0]
    """
    across, _, down, _ = cooccurrence_matrices(quantised, levels, [1])[0]
    pairs = across.astype(float) + down
    rising = np.triu(pairs, 1)  # a pair (i, j) is split from t = i until t = j
    split = (rising.sum(axis=1) - rising.sum(axis=0)).cumsum()[:-1]
    return 2 * split / max(pairs.sum(), 1)


def complexity_features(quantised: Levels, levels: int, region: str) -> Features:
    """The curve's five summaries in Table 3.1 of Muñoz Meza (2014)."""
    curve = complexity_curve(quantised, levels)
    thresholds = np.arange(1, levels)
    weights = curve / (curve.sum() or 1)
    centre = (thresholds * weights).sum()
    summaries = {
        "mean": curve.mean(),
        "maximum": curve.max(),
        "centre": centre,
        "spread": np.sqrt(((thresholds - centre) ** 2 * weights).sum()),
        "entropy": entropy(curve),
    }
    return {f"complexity_{name}_{region}_g{levels}": float(v) for name, v in summaries.items()}
