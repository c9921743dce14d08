"""Figures with a row for each pipeline, feature or setting."""

from collections.abc import Mapping, Sequence

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bench.report.plots.canvas import (
    BLUE,
    FULL,
    GREY,
    INK,
    LINE,
    beside,
    n_lines,
    rows,
    text_width,
    wrapped,
)
from bench.report.tables import cell
from bench_methods.arrays import Floats


def intervals(table: pd.DataFrame, key: str, measure: str, null: float) -> Figure:
    """Each pipeline's `key` and its interval. Those that are ruled out are hollow and grey."""
    value, low, high = (table[key + end].to_numpy(float) for end in ("", "_low", "_high"))
    form = ".3f" if null else "+z.3f"
    figures = [
        cell(x, form) + ("" if np.isnan(a) else f"  ({cell(a, form)} to {cell(b, form)})")
        for x, a, b in zip(value, low, high, strict=True)
    ]
    figure, axes = rows(list(table["pipeline"]), measure, right=text_width(figures[:1]) + 0.25)
    y, out = np.arange(len(table)), ~table["could_be_best"].fillna(True).to_numpy(bool)
    axes.hlines(y, low, high, color=np.where(out, GREY, BLUE).tolist())
    axes.plot(value[~out], y[~out], "o", color=BLUE, markersize=5)
    axes.plot(value[out], y[out], "o", color=GREY, markerfacecolor="white", markersize=5)
    if not null or np.any(low < null):
        axes.axvline(null, color=INK, linewidth=0.8)
    beside(axes, figures, side="right")
    return figure


def boxes(samples: Mapping[str, Floats], letters: Sequence[str], measure: str) -> Figure:
    """Quartiles, and whiskers to the 2.5th and 97.5th percentiles."""
    figure, axes = rows(list(samples), measure, right=text_width(letters) + 0.25)
    low, first, median, third, high = np.transpose(
        [np.percentile(v if v.size else np.nan, [2.5, 25, 50, 75, 97.5]) for v in samples.values()]
    )
    y = np.arange(len(samples))
    axes.hlines(y, low, high, color=INK, linewidth=0.8)
    axes.hlines(y, first, third, color="#a9d3ee", linewidth=10)
    axes.plot(median, y, "|", color=INK, markersize=10, markeredgewidth=1.5)
    beside(axes, letters, side="right")
    return figure


def shares(values: Mapping[str, float], measure: str) -> Figure:
    figure, axes = rows(list(values), measure, right=0.55)
    axes.hlines(np.arange(len(values)), 0, list(values.values()), color=BLUE, linewidth=8)
    axes.set(xlim=(0, 1), xticks=[0, 0.25, 0.5, 0.75, 1])
    beside(axes, [f"{value:.2f}" for value in values.values()], side="right")
    return figure


def heat(grid: pd.DataFrame, form: str, measure: str) -> Figure:
    """Every cell holds its number, so that the shades need no key."""
    n_rows, n_columns = grid.shape
    labels = list(grid.index)
    characters = int((FULL - 0.4 - min(text_width(labels), FULL / 2)) / n_columns / 0.08)
    heads = [wrapped(head, max(characters, 4)) for head in grid.columns]
    depth = LINE * max(n_lines([head]) for head in heads)
    figure, axes = rows(labels, measure, below=depth - LINE)
    values = grid.to_numpy(float)
    spread = max(np.nanmax(values) - np.nanmin(values), 0.05)  # Lest a trifle look like a gulf.
    shades = 0.85 - 0.8 * (np.nanmax(values) - values) / spread
    edges = np.arange(n_columns + 1) - 0.5, np.arange(n_rows + 1) - 0.5
    colours = mpl.colormaps["Blues"]
    axes.pcolormesh(*edges, shades, cmap=colours, vmin=0, vmax=1, edgecolors="white", linewidth=1)
    for row, column in np.argwhere(np.isfinite(values)):
        ink = "white" if shades[row, column] > 0.62 else INK
        number = format(values[row, column], form)
        axes.text(column, row, number, ha="center", va="center", color=ink)
    axes.set_xticks(range(n_columns), heads)
    axes.grid(False)
    axes.spines["bottom"].set_visible(False)
    return figure
