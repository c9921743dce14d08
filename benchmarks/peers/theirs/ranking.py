"""mRMR by mrmrs: the F statistic over the mean correlation, not mutual information."""

from collections.abc import Callable

import mrmrs
import polars as pl

from benchmarks.peers.clock import best
from benchmarks.peers.theirs import Array, Outputs


def ranker(X: Array, y: Array, k: int) -> Callable[[], list[int]]:
    """Converts the table now, so that the ranking can be timed alone."""
    frame = pl.DataFrame(X, schema=[str(column) for column in range(X.shape[1])], orient="row")
    labels = pl.Series(y)
    return lambda: [int(column.name) for column in mrmrs.mrmr(frame, labels, k, "classification")]


def top(X: Array, y: Array, k: int) -> Outputs:
    seconds, order = best(ranker(X, y, k))
    return {"seconds": seconds, "order": order}
