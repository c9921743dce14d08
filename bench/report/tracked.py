"""The plots that MLflow shows beside runs."""

from functools import partial

from bench.report.plots import lines, ranks
from bench.report.plots.canvas import Drawing, png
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
    caveat = "optimistic" if result.protocol.optimistic else ""
    return {name: png(partial(plot, {run.name: result}), caveat) for name, plot in plots.items()}


def study_plots(study: Study) -> dict[str, bytes]:
    """PNG files by name: each comparison's box plot, and a search's history and importances."""
    plots: dict[str, Drawing] = {}
    for number, comparison in enumerate(study.comparisons, 1):
        table = comparison.table
        aucs = {name: comparison.results[name].aucs for name in table["pipeline"]}
        name = f"distributions_{number}.png" if number > 1 else "distributions.png"
        plots[name] = partial(ranks.boxes, aucs, list(table["letters"]), "AUC")
    if search := study.search:
        trials = search.trials
        plots["search_history.png"] = partial(
            lines.history, trials["number"].to_numpy(), trials["auc"].to_numpy()
        )
        if search.importances:
            plots["search_importances.png"] = partial(
                ranks.shares, search.importances, "Importance"
            )
    return {name: png(draw, "") for name, draw in plots.items()}
