"""The alternating decision tree grown by LogitBoost (Holmes and others, 2002)."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.utils.validation import check_is_fitted

from bench_methods.arrays import Floats, Mask
from bench_methods.classifiers.base import BinaryClassifier
from bench_methods.parameters import check_count
from bench_methods.sample import Sample

Orders: TypeAlias = NDArray[np.uint32]
"""Row j lists the cases that reach a node, by rising value of column j."""

Test: TypeAlias = tuple[int, int, float]
"""The node that it hangs from, a column and a threshold."""

LEAST_GAIN = 1e-12


class LADTree(BinaryClassifier):
    """A tree in which a case follows every test of every node that it reaches.

    Its score f is the sum of those nodes' values, and p = 1 / (1 + exp(-2f)). Each iteration adds
    the one test, at any node, that best fits LogitBoost's working response. Node 0 is the root;
    `tests_[t]` leads to nodes 2t + 1 (below its threshold) and 2t + 2, and `values_` holds the
    value of each node. Printing a fitted tree draws it.
    """

    def __init__(self, n_iterations: int = 10) -> None:
        self.n_iterations = n_iterations

    def _check_settings(self) -> None:
        check_count("n_iterations", self.n_iterations)

    def _learn(self, sample: Sample) -> None:
        columns = sample.X.T.copy()
        orders = [columns.argsort().astype(np.uint32)]
        self.tests_: tuple[Test, ...] = ()
        values, scores = [0.0], np.zeros(len(sample.y))
        for _ in range(self.n_iterations):
            residuals, weights = _working_response(sample, scores)
            test = self._best_test(columns, orders, residuals, weights)
            if test is None:
                break
            if test not in self.tests_:
                node, column, threshold = test
                self.tests_ += (test,)
                orders += _divide(orders[node], columns[column] < threshold)
                values += [0.0, 0.0]
            for node in _children(self.tests_.index(test)):
                cases = orders[node][0]
                step = residuals[cases].sum() / (2 * weights[cases].sum())
                values[node] += step
                scores[cases] += step
        self.values_ = np.array(values)

    def _best_test(
        self, columns: Floats, orders: list[Orders], residuals: Floats, weights: Floats
    ) -> Test | None:
        best, to_beat = None, LEAST_GAIN
        for node, _ in self._walk():
            to_beat, column, rank = _best_cut(columns, orders[node], residuals, weights, to_beat)
            if column >= 0:
                below, above = columns[column, orders[node][column, rank : rank + 2]]
                midpoint = below / 2 + above / 2
                best = node, column, float(midpoint if midpoint > below else above)
        return best

    def _walk(self, node: int = 0, depth: int = 0) -> Iterator[tuple[int, int]]:
        """Each node and its depth, depth first."""
        yield node, depth
        for number, (parent, _, _) in enumerate(self.tests_):
            if parent == node:
                for child in _children(number):
                    yield from self._walk(child, depth + 1)

    def _log_odds(self, X: Floats) -> Floats:
        reached = [np.ones(len(X), dtype=bool)]
        for node, column, threshold in self.tests_:
            below = X[:, column] < threshold
            reached += [reached[node] & below, reached[node] & ~below]
        return 2 * np.einsum("i,ij->j", self.values_, reached)

    def to_text(self, feature_names: Sequence[str] | None = None) -> str:
        """A line a node: its test's number, the condition, and its value for the positive class."""
        check_is_fitted(self)
        if feature_names is None:
            numbered = [f"x{column}" for column in range(self.n_features_in_)]
            feature_names = getattr(self, "feature_names_in_", numbered)
        lines = ["root: 0"]
        for node, depth in list(self._walk())[1:]:
            number, side = divmod(node - 1, 2)
            _, column, threshold = self.tests_[number]
            condition = f"{feature_names[column]} {'>=' if side else '<'} {threshold:.6g}"
            lines.append(f"{'|  ' * depth}({number + 1}) {condition}: {self.values_[node]:+.3f}")
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.to_text() if hasattr(self, "values_") else repr(self)


def _children(test: int) -> tuple[int, int]:
    return 2 * test + 1, 2 * test + 2


def _working_response(sample: Sample, scores: Floats) -> tuple[Floats, Floats]:
    """y - p, and the weight (y - p) / z, where z = ±1 / p(own class) is held within ±4."""
    sign = np.where(sample.y, 1.0, -1.0)
    doubt = expit(-2 * sign * scores)
    return sample.counts * sign * doubt, sample.counts * doubt * np.maximum(1 - doubt, 0.25)


@njit(cache=True, error_model="numpy")
def _best_cut(
    columns: Floats, orders: Orders, residuals: Floats, weights: Floats, to_beat: float
) -> tuple[float, int, int]:
    """The gain to beat next, and the column and rank of a node's best cut; -1 if none beats it.

    With the residuals centred, G_left²/W_left + G_right²/W_right - G²/W is
    G_left² W / (W_left W_right), and the inner loop needs no division.
    """
    total = residual = 0.0
    for case in orders[0]:
        total += weights[case]
        residual += residuals[case]
    centred = np.empty(len(weights))
    for case in orders[0]:
        centred[case] = residuals[case] - weights[case] * residual / total
    best_column = best_rank = -1
    bar = to_beat / total
    for column in range(len(orders)):
        cases = orders[column]
        left = weight = 0.0
        for rank in range(len(cases) - 1):
            left += centred[cases[rank]]
            weight += weights[cases[rank]]
            balance = weight * (total - weight)
            if (
                left * left > bar * balance
                and balance > 1e-14 * total * total
                and columns[column, cases[rank]] < columns[column, cases[rank + 1]]
            ):
                # The margin gives a tie to the first, whichever way the sums were rounded.
                bar = left * left / balance * (1 + 1e-11)
                to_beat, best_column, best_rank = bar * total, column, rank
    return to_beat, best_column, best_rank


def _divide(orders: Orders, below: Mask) -> list[Orders]:
    return [_restrict(orders, side, int(side[orders[0]].sum())) for side in (below, ~below)]


@njit(cache=True)
def _restrict(orders: Orders, keep: Mask, kept: int) -> Orders:
    """Every case is written, and then overwritten unless kept: a branch would be mispredicted."""
    out = np.empty(len(orders) * kept + 1, dtype=np.uint32)
    end = np.uint64(0)
    for cases in orders:
        for case in cases:
            out[end] = case
            end += np.uint64(keep[case])
    return out[:-1].reshape(len(orders), kept)
