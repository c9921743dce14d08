"""The plots that MLflow shows beside runs."""

from functools import partial

from bench.report.blocks import Chart
from bench.report.chapter import caveat, chapters
from bench.report.plots import lines
from bench.report.plots.canvas import png
from bench.report.sections import overview, ranking
from bench.study import Run, Study


def run_plots(run: Run) -> dict[str, bytes]:
    """PNG files by name: the ROC curve, and the selector's curves where it has any."""
    if (result := run.result) is None:
        return {}
    plots = {"roc.png": lines.roc}
    if result.selection.curve.size:
        plots["error_curve.png"] = lines.error
    if result.selection.history.size:
        plots["convergence.png"] = lines.convergence
    warning = caveat([run])
    return {name: png(partial(plot, {run.name: result}), warning) for name, plot in plots.items()}


def study_plots(study: Study) -> dict[str, bytes]:
    """PNG files by name: each comparison's box plot, and a search's history and importances."""
    charts = [chapter.marked(ranking.distributions(chapter)) for chapter in chapters(study)]
    charts += [block for block in overview.search(study) if isinstance(block, Chart)]
    return {f"{chart.name}.png": png(chart.draw, chart.caveat) for chart in charts}
