"""How often the classifier's own calls are right."""

import numpy as np

from bench_methods.arrays import Integers, Mask
from bench_methods.error632 import error_632plus


def rates(called: Mask, y: Integers) -> dict[str, float]:
    """Accuracy, sensitivity, specificity and predictive values; NaN where one has no cases."""
    right = called == y
    among = {
        "accuracy": right,
        "sensitivity": right[y == 1],
        "specificity": right[y == 0],
        "ppv": right[called],
        "npv": right[~called],
    }
    return {name: float(calls.mean()) if calls.size else np.nan for name, calls in among.items()}


def bootstrap_error(called: Mask, case: Integers, apparent: Mask, y: Integers) -> float:
    """The .632+ error, from out-of-bag calls on `case` and the calls of a fit on all cases.

    Each case's errors are averaged first, as in Efron and Tibshirani's leave-one-out bootstrap.
    """
    times = np.bincount(case)
    out_of_bag = np.mean(np.bincount(case, called != y[case])[times > 0] / times[times > 0])
    no_information = y.mean() * (1 - apparent.mean()) + (1 - y.mean()) * apparent.mean()
    return float(error_632plus(np.mean(apparent != y), out_of_bag, no_information))
