"""Curves over a shared axis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from bench.evaluation.result import Result
from bench.report import curves
from bench.report.decisions import Decisions
from bench.report.plots.canvas import (
    COLOURS,
    FULL,
    GREY,
    HALF,
    INK,
    LINE,
    canvas,
    n_lines,
    text_width,
    wrapped,
)
from bench_methods.arrays import Floats

_DASHES = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1, 1, 1)), (0, (2, 2)), (0, (7, 1.5)))
_REFERENCE: dict[str, Any] = {"color": GREY, "linewidth": 0.8}
_ENDS = np.array([0.0, 1.0])


@dataclass(frozen=True, eq=False)
class _Line:
    label: str
    x: Floats
    y: Floats
    look: Mapping[str, Any]


def roc(results: Mapping[str, Result]) -> Figure:
    lines = [
        _Line(f"{name}: AUC {result.auc:.3f}", *curves.roc(result), _look(rank))
        for rank, (name, result) in enumerate(results.items())
    ]
    lines.append(_Line("chance", _ENDS, _ENDS, _REFERENCE))
    return _square(lines, xlabel="1 − specificity", ylabel="Sensitivity")


def precision_recall(results: Mapping[str, Result]) -> Figure:
    lines = []
    for rank, (name, result) in enumerate(results.items()):
        recall, precision = curves.precision_recall(result)
        lines.append(_Line(f"{name}: AP {precision.mean():.3f}", recall, precision, _look(rank)))
    prevalence = result.cases.y[result.predictions.case].mean()
    lines.append(_Line("chance", _ENDS, np.full(2, prevalence), _REFERENCE))
    return _square(lines, xlabel="Recall (sensitivity)", ylabel="Precision (PPV)")


def calibration(decisions: Mapping[str, Decisions]) -> Figure:
    lines = [
        _Line(f"{name}: Brier {one.brier:.3f}", *one.calibration(), _look(rank, marker="o"))
        for rank, (name, one) in enumerate(decisions.items())
    ]
    lines.append(_Line("perfect calibration", _ENDS, _ENDS, _REFERENCE))
    return _square(lines, xlabel="Predicted probability", ylabel="Share that is positive")


def net_benefit(decisions: Mapping[str, Decisions]) -> Figure:
    x = np.linspace(0, 0.9, 91)
    lines = [
        _Line(name, x, one.net_benefit(x, one.tests.probability), _look(rank))
        for rank, (name, one) in enumerate(decisions.items())
    ]
    first = next(iter(decisions.values()))
    lines += [
        _Line("act on all", x, first.net_benefit(x, np.ones(len(first.y))), _REFERENCE),
        _Line("act on none", x, np.zeros_like(x), _REFERENCE | {"color": INK}),
    ]
    top = max(first.prevalence, 0.05)
    limits = {"xlim": (0, x[-1]), "ylim": (-0.15 * top, 1.05 * top)}
    return _square(lines, xlabel="Threshold probability", ylabel="Net benefit", **limits)


def error(results: Mapping[str, Result]) -> Figure:
    """The curves from which `k=auto` took its sizes, with a dot at the lowest point of each."""
    lines = [
        _Line(name, np.arange(1.0, len(y) + 1), y, _look(rank, marker="o", markevery=[y.argmin()]))
        for rank, (name, result) in enumerate(results.items())
        if len(y := result.selection.curve)
    ]
    return _wide(lines, xlabel="Number of features", ylabel="Error")


def convergence(results: Mapping[str, Result]) -> Figure:
    lines = [
        _Line(name, np.arange(1.0, len(y) + 1), y, _look(rank))
        for rank, (name, result) in enumerate(results.items())
        if len(y := result.selection.history)
    ]
    return _wide(lines, xlabel="Generation", ylabel="Best fitness")


def history(numbers: Floats, aucs: Floats) -> Figure:
    lines = [
        _Line("a trial", numbers, aucs, _look(0, marker="o") | {"linestyle": ""}),
        _Line("best so far", numbers, np.fmax.accumulate(aucs), _look(1, drawstyle="steps-post")),
    ]
    return _wide(lines, xlabel="Trial", ylabel="AUC in the search")


def _look(rank: int, **more: Any) -> dict[str, Any]:
    """Dashes differ with the colours, for a page printed in grey."""
    index = rank % len(COLOURS)
    return {"color": COLOURS[index], "linestyle": _DASHES[index], "markersize": 3.5} | more


def _square(lines: Sequence[_Line], **settings: Any) -> Figure:
    """Half a page wide, with the legend beneath."""
    labels = [wrapped(line.label, 42) for line in lines]
    depth = LINE * n_lines(labels)
    figure, axes = canvas(HALF, 2.7, bottom=0.55 + depth)
    handles = _draw(axes, lines, {"xlim": (-0.01, 1.01), "ylim": (-0.01, 1.01)} | settings)
    figure.legend(handles, labels, loc="lower left")
    return figure


def _wide(lines: Sequence[_Line], **settings: Any) -> Figure:
    """Over a count, with the legend at the right."""
    labels = [wrapped(line.label, 34) for line in lines]
    height = max(1.8, LINE * n_lines(labels))
    figure, axes = canvas(FULL, height, left=0.7, right=text_width(labels) + 0.7)
    handles = _draw(axes, lines, settings)
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    figure.legend(handles, labels, loc="upper left", bbox_to_anchor=axes.get_position().max)
    return figure


def _draw(axes: Axes, lines: Sequence[_Line], settings: Mapping[str, Any]) -> list[Line2D]:
    handles = [axes.plot(line.x, line.y, **line.look)[0] for line in lines]
    axes.set(**settings)
    axes.locator_params(nbins=6, steps=[1, 2, 5, 10])
    axes.grid()
    return handles
