"""Minimum redundancy, maximum relevance (Peng, Long and Ding, 2005)."""

from typing import Any

import numpy as np
from numba import njit
from numba.extending import intrinsic
from numpy.typing import NDArray
from scipy.special import xlogy
from sklearn.utils import gen_batches

from bench_methods.arrays import Floats, Integers, Mask
from bench_methods.classifiers.flda import Shrinkage
from bench_methods.parameters import check_choice, check_number
from bench_methods.sample import Sample
from bench_methods.scaling import ROUNDING, low_median_high, moments
from bench_methods.selectors.base import Size
from bench_methods.selectors.ranking import ColumnRanking

Bits = NDArray[np.int64]
"""Shape (2, words, columns): one bit a case for "low", and one for "high"."""

_TALL = 500
"""With fewer rows, sorting a column is the quicker way to its median."""


class MRMR(ColumnRanking):
    """Add, one at a time, the column that says most about the class and least about those chosen.

    Relevance is a column's mutual information with the class, and redundancy its mean mutual
    information with the chosen columns; `criterion` is their "difference" or their "quotient".
    `discretisation="median"` makes two states, cut at the median of the distinct rows; "sigma"
    makes three, cut at the mean ± `width` deviations. A column of at most three values keeps
    them as its states.
    """

    def __init__(
        self,
        k: Size = "auto",
        *,
        criterion: str = "difference",
        discretisation: str = "median",
        width: float = 0.5,
        max_k: int = 50,
        sizing: str = "brier",
        shrinkage: Shrinkage = "auto",
    ) -> None:
        super().__init__(k, max_k=max_k, sizing=sizing, shrinkage=shrinkage)
        self.criterion = criterion
        self.discretisation = discretisation
        self.width = width

    def _check_settings(self) -> None:
        super()._check_settings()
        check_choice("criterion", self.criterion, ("difference", "quotient"))
        check_choice("discretisation", self.discretisation, ("median", "sigma"))
        check_number("width", self.width, 0, 3)

    def _order(self, sample: Sample, size: int) -> Integers:
        rows = sample.rows
        X = sample.X.view()
        X.flags.writeable = False  # one signature for the kernels, whatever the caller's array is
        if self.discretisation == "sigma":
            low, high, constant = _sigma_cuts(sample, self.width)
        else:
            low, high, constant = _median_cuts(X)
        _keep_few_values(X, low, high)
        low[constant], high[constant] = -np.inf, np.inf
        cases = np.arange(len(rows) + 1)
        return _greedy_order(
            _pack(X, sample.y, rows, low, high),
            xlogy(cases, cases) / (len(rows) * np.log(2)),
            min(size, X.shape[1]),
            self.criterion == "quotient",
        )


def _sigma_cuts(sample: Sample, width: float) -> tuple[Floats, Floats, Mask]:
    """The values below which a case is low and above which it is high; and the constant columns."""
    mean, deviation = moments(sample.X, sample.counts)
    margin = width * np.nan_to_num(deviation, posinf=0)
    return mean - margin, mean + margin, np.isinf(deviation)


def _median_cuts(X: Floats) -> tuple[Floats, Floats, Mask]:
    least, median, most = (low_median_high if len(X) < _TALL else _by_partition)(X)
    constant = most / 2 - least / 2 <= ROUNDING * np.abs(median)
    # Where most cases have the largest value, none is above the median: part those below it.
    return np.where(median < most, -np.inf, median), median, constant


def _by_partition(X: Floats) -> tuple[Floats, Floats, Floats]:
    """`low_median_high` of finite values, without a sort, in blocks that fit the cache."""
    blocks, middle = [], len(X) // 2
    for block in gen_batches(X.shape[1], max(2**17 // len(X), 8)):
        columns = X[:, block].T.copy()
        columns.partition(middle)
        lower, upper = columns[:, : len(X) - middle], columns[:, middle:]
        median = lower.max(axis=1) / 2 + upper[:, 0] / 2
        blocks.append([lower.min(axis=1), median, upper.max(axis=1)])
    least, median, most = np.hstack(blocks)
    return least, median, most


@njit(cache=True)
def _keep_few_values(X: Floats, low: Floats, high: Floats) -> None:
    """Move the cuts of each column that has at most three values, so that they part all three."""
    for column in range(X.shape[1]):
        least = middle = most = X[0, column]
        for row in range(1, len(X)):
            value = X[row, column]
            if value != least and value != middle and value != most:
                if least < middle < most:
                    break
                middle = min(max(value, least), most)
                least, most = min(least, value), max(most, value)
        else:
            low[column] = high[column] = middle


@njit(cache=True)
def _pack(X: Floats, y: Mask, rows: Integers, low: Floats, high: Floats) -> Bits:
    """The states of the given rows. The class is one more column, the last."""
    columns = X.shape[1]
    bits = np.zeros((2, (len(rows) + 63) // 64, columns + 1), dtype=np.int64)
    for case in range(len(rows)):
        values, bit = X[rows[case]], 1 << (case % 64)
        lows, highs = bits[0, case // 64], bits[1, case // 64]
        for column in range(columns):
            lows[column] |= bit if values[column] < low[column] else 0
            highs[column] |= bit if values[column] > high[column] else 0
        highs[columns] |= bit if y[rows[case]] else 0
    return bits


@intrinsic
def _count_bits(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, words: builder.ctpop(words[0])


@njit(cache=True)
def _joint_entropies(bits: Bits, other: int, totals: Bits, n_log_n: Floats, out: Floats) -> None:
    """H(column, other) for every column. Four cells of each 3 x 3 table are counted; the totals
    of low and of high cases give the other five."""
    cells = np.zeros((4, len(out)), dtype=np.int64)
    for word in range(bits.shape[1]):
        for pair in range(4):
            ours, theirs, cell = bits[pair // 2, word], bits[pair % 2, word, other], cells[pair]
            for column in range(len(out)):
                cell[column] += _count_bits(ours[column] & theirs)
    cases, other_low, other_high = len(n_log_n) - 1, totals[0, other], totals[1, other]
    for column in range(len(out)):
        ll, lh, hl, hh = cells[0, column], cells[1, column], cells[2, column], cells[3, column]
        lm, hm = totals[0, column] - ll - lh, totals[1, column] - hl - hh
        entropy = n_log_n[cases]
        middle = cases - other_low - other_high - lm - hm
        for count in (ll, lh, hl, hh, lm, hm, other_low - ll - hl, other_high - lh - hh, middle):
            entropy -= n_log_n[np.uint64(count)]  # unsigned, to spare the test for wrap-around
        out[column] = entropy


def _greedy_order(bits: Bits, n_log_n: Floats, size: int, quotient: bool) -> Integers:
    cases = len(n_log_n) - 1
    totals = np.bitwise_count(bits.view(np.uint64)).sum(axis=1, dtype=np.int64)
    entropy = n_log_n[cases] - n_log_n[totals].sum(axis=0) - n_log_n[cases - totals.sum(axis=0)]
    order = np.empty(size, dtype=np.intp)
    _choose(bits, totals, n_log_n, entropy, quotient, order)
    return order


@njit(cache=True)
def _choose(
    bits: Bits, totals: Bits, n_log_n: Floats, entropy: Floats, quotient: bool, order: Integers
) -> None:
    """Fill `order`. Ties go to the first column, and columns of one state come last."""
    columns = last = len(entropy) - 1
    joint, relevance = np.zeros(columns), np.zeros(columns)
    redundancy, taken = np.zeros(columns), np.zeros(columns)
    for step in range(len(order)):
        _joint_entropies(bits, last, totals, n_log_n, joint)
        best, other_entropy = -np.inf, entropy[last]
        for column in range(columns):
            shared = entropy[column] + other_entropy - joint[column]
            if step == 0:
                score = relevance[column] = shared
            else:
                redundancy[column] += shared
                mean = redundancy[column] / step
                score = relevance[column] / (mean + 1e-4) if quotient else relevance[column] - mean
            if entropy[column] < 1e-12:
                score = -9.0
            if score > best + 1e-12 and not taken[column]:
                best, last = score, column
        order[step], taken[last] = last, 1
