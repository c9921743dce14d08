"""Figures with a row for each pipeline, feature or setting."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from bench.report.plots.canvas import BLUE, HALF, INK, beside, rows, text_width
from bench_methods.arrays import Floats


def boxes(samples: Mapping[str, Floats], letters: Sequence[str], measure: str) -> Figure:
    """Quartiles, and whiskers to the 2.5th and 97.5th percentiles."""
    figure, axes = rows(list(samples), measure, right=text_width(letters) + 0.25)
    low, first, median, third, high = np.transpose(
        [np.nanpercentile(values, [2.5, 25, 50, 75, 97.5]) for values in samples.values()]
    )
    y = np.arange(len(samples))
    axes.hlines(y, low, high, color=INK, linewidth=0.8)
    axes.hlines(y, first, third, color="#a9d3ee", linewidth=10)
    axes.plot(median, y, "|", color=INK, markersize=10, markeredgewidth=1.5)
    beside(axes, letters, side="right")
    return figure


def shares(values: Mapping[str, float], measure: str, width: float = HALF) -> Figure:
    figure, axes = rows(list(values), measure, width=width, right=0.55)
    axes.hlines(np.arange(len(values)), 0, list(values.values()), color=BLUE, linewidth=8)
    axes.set(xlim=(0, 1), xticks=[0, 0.5, 1])
    beside(axes, [f"{value:.2f}" for value in values.values()], side="right")
    return figure
