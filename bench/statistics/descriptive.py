"""What the replicates look like. They share patients, so none of this is a verdict."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtr

from bench_methods.arrays import Floats

# Qn's bias in samples of 2 to 12, and a polynomial in 1/n beyond, as in R's robustbase.
_QN_SMALL = (
    *(0.399356, 0.99365, 0.51321, 0.84401, 0.6122, 0.85877),
    *(0.66993, 0.87344, 0.72014, 0.88906, 0.75743),
)
_QN_EVEN, _QN_ODD = (-77, 6.987, 1.9654, 3.67561, 1), (-5.172, -2.1284, 1.60188, 1)


def qn(values: Floats) -> float:
    """Rousseeuw and Croux's (1993) robust counterpart of the standard deviation."""
    from statsmodels.robust.scale import qn_scale

    if (n := len(values)) < 2:
        return np.nan
    bias = _QN_SMALL[n - 2] if n <= 12 else 1 / np.polyval(_QN_ODD if n % 2 else _QN_EVEN, 1 / n)
    return float(qn_scale(values) * bias)


def shapiro_p(values: Floats) -> float:
    """Shapiro and Wilk's test of normality. NaN for fewer than 4 values, or all the same."""
    import pingouin

    if len(values) < 4 or np.ptp(values) < 1e-12:
        return np.nan
    return float(pingouin.normality(values)["pval"].iloc[0])


def kruskal(samples: Sequence[Floats]) -> tuple[float, float]:
    """Kruskal and Wallis's H and its p-value. NaN without two samples and two distinct values."""
    import pingouin

    table = _stacked(samples)
    if table["sample"].nunique() < 2 or table["value"].nunique() < 2:
        return np.nan, np.nan
    [outcome] = pingouin.kruskal(table, dv="value", between="sample").itertuples()
    return float(outcome.H), float(outcome.p_unc)


def dunn(samples: Sequence[Floats]) -> Floats:
    """Dunn's (1964) two-sided p-value for every pair, uncorrected, as a square matrix."""
    table = _stacked(samples)
    ranks = table["value"].rank()
    by_sample = ranks.groupby(table["sample"]).agg(["mean", "size"]).reindex(range(len(samples)))
    mean, size = by_sample.to_numpy(float).T
    # The variance of the midranks is Dunn's N (N + 1) / 12 less her term for ties.
    error = np.sqrt(ranks.var() * np.add.outer(1 / size, 1 / size))
    return 2 * ndtr(-np.abs(np.subtract.outer(mean, mean)) / np.maximum(error, 1e-12))


def _stacked(samples: Sequence[Floats]) -> pd.DataFrame:
    index = np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])
    return pd.DataFrame({"sample": index, "value": np.concatenate(samples)})
