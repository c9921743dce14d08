"""The .632+ bootstrap estimate of a classifier's error (Efron and Tibshirani, 1997)."""

import numpy as np
from numpy.typing import ArrayLike

from bench_methods.arrays import Floats


def error_632plus(apparent: ArrayLike, out_of_bag: ArrayLike, no_information: ArrayLike) -> Floats:
    """Blend the optimistic apparent error with the pessimistic out-of-bag one, element by element.

    The out-of-bag error is capped at the no-information rate γ, and its weight is
    0.632 / (1 - 0.368 R), where R = (out_of_bag - apparent) / (γ - apparent), held in [0, 1], is
    the relative overfitting. Numbers in give a number out.

    >>> float(error_632plus(0.0, 0.5, 0.5))  # a rule that only memorises
    0.5
    """
    apparent = np.asarray(apparent, dtype=np.float64)
    excess = np.minimum(out_of_bag, no_information) - apparent
    room = np.where(excess > 0, np.subtract(no_information, apparent), np.inf)
    return apparent + excess * 0.632 / (1 - 0.368 * excess / room)
