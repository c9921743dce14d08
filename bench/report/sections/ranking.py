"""Which pipeline leads, by how much, and what the tests say."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from bench.report.blocks import Block, Chart, Table
from bench.report.chapter import MOST_ROWS, Chapter
from bench.report.plots import ranks
from bench.report.tables import cell

_AUC = ["auc", "auc_low", "auc_high"]
_MOST_PAIRS = 15
_MOST_CELLS = 30, 10
"""Rows and columns of the heat map."""


def ranking(chapter: Chapter) -> Iterator[Block]:
    several = len(chapter.runs) > 1
    judged = several and not chapter.comparison.optimistic
    yield (
        "The AUC is the chance that a pipeline scores a case labelled “{1}” above one labelled "
        "“{0}”: 0.5 is guessing, and 1 is perfect.".format(*chapter.cohort.classes)
        + " The leader owes some of its AUC to luck, the more so the more rivals it had." * several
    )
    yield Chart(
        "ranking",
        "AUC with its 95 % interval",
        "A filled dot could be the best; a hollow one is ruled out." * judged + chapter.extent(),
        partial(ranks.intervals, chapter.rows(), "auc", "AUC", 0.5),
    )
    if judged:
        yield _gaps(chapter)
    yield from _heat_map(chapter)
    yield standings(chapter)


def standings(chapter: Chapter) -> Table:
    table = chapter.comparison.table
    mishaps = [key for key in ("n_failed", "n_one_class") if table[key].any()]
    verdict = ["could_be_best"] if len(table) > 1 else []
    return Table(
        "ranking",
        "The ranking",
        "Selected: the median number of features that the classifier got.",
        table[["pipeline", *_AUC, "n_features", "n_selected", "error_632plus", *mishaps, *verdict]],
        limit=None,
    )


def replicates(chapter: Chapter) -> Iterator[Block]:
    comparison = chapter.comparison
    yield (
        "The replicates reuse the same patients, so Kruskal-Wallis, Dunn's test and the letters "
        "find differences too readily. They only describe; the verdict is the paired test's."
        if len(chapter.runs) > 1
        else "How the AUC varies from one replicate to the next."
    )
    yield distributions(chapter)
    test = ""
    if np.isfinite(comparison.kruskal_p):
        p = cell(comparison.kruskal_p, "p")
        test = f" Kruskal-Wallis: H = {comparison.kruskal_h:.1f}, p {'= ' * (p[0] != '<')}{p}."
    yield Table(
        "replicates",
        "Size, error and spread",
        "Qn is a robust standard deviation. A small Shapiro-Wilk p says that the AUCs are not "
        f"normally distributed.{test}",
        _by_options(chapter),
    )
    if len(chapter.runs) > 1:
        yield _pairs(chapter)


def distributions(chapter: Chapter) -> Chart:
    rows, results = chapter.rows(), chapter.comparison.results
    samples = {name: results[name].replicates for name in rows["pipeline"]}
    source = "the test parts"
    if len(chapter.leader.aucs) == 1:
        source = "redraws of the tested patients"
    letters, note = [], ""
    if len(rows) > 1:
        letters = list(rows["letters"])
        note = " Pipelines that share a letter are not told apart by Dunn's corrected test."
    return Chart(
        "distributions",
        f"AUC in {source}",
        f"The median, the quartiles and the middle 95 %.{note}{chapter.extent()}",
        partial(ranks.boxes, samples, letters, f"AUC in {source}"),
    )


def _gaps(chapter: Chapter) -> Chart:
    comparison, rows = chapter.comparison, chapter.rows()
    reference = comparison.baseline or comparison.leader
    role = "baseline" if comparison.baseline else "leader"
    return Chart(
        "differences",
        f"Difference from the {role}, {reference}",
        "An interval that crosses 0 shows no difference. The intervals hold together at 95 %."
        + chapter.extent(),
        partial(
            ranks.intervals, rows[rows["pipeline"] != reference], "gap", f"AUC − the {role}'s", 0
        ),
    )


def _heat_map(chapter: Chapter) -> Iterator[Chart]:
    options, levels = chapter.varied, chapter.varied.nunique()
    preferred = sorted(options, key=lambda key: {"selector": 0, "classifier": 1}.get(key, 2))
    for pair in combinations(preferred, 2):
        down, across = pair if levels[pair[1]] <= _MOST_CELLS[1] else reversed(pair)
        n_cells = len(options[[down, across]].drop_duplicates())
        crossed = 2 * n_cells > levels[down] * levels[across]
        if crossed and levels[down] <= _MOST_CELLS[0] and levels[across] <= _MOST_CELLS[1]:
            break
    else:
        return
    aucs = chapter.comparison.table.set_index("pipeline")["auc"]
    grid = aucs.groupby([options[down], options[across]]).max().unstack()
    grid = grid.loc[options[down].unique(), options[across].unique()]
    others = ", ".join(options.columns.drop([down, across]))
    yield Chart(
        "heat_map",
        f"AUC by {down} and {across}",
        "Darker is better." + f" A cell holds its best over {others}." * (n_cells < len(options)),
        partial(ranks.heat, grid, ".3f", f"AUC by {down} (rows) and {across} (columns)"),
    )


def _by_options(chapter: Chapter) -> pd.DataFrame:
    """In a small grid's own order, so that the selectors of one extractor stand together."""
    letters = ["letters"] * (len(chapter.runs) > 1)
    measures = ["n_selected", "error_632plus", "auc_median", "auc_qn", *letters, "shapiro_p"]
    table, options = chapter.comparison.table.set_index("pipeline")[measures], chapter.varied
    if len(table) > MOST_ROWS or not 0 < options.shape[1] <= 3 or options.duplicated().any():
        return table.reset_index()
    order = np.lexsort([options[key].factorize()[0] for key in reversed(options.columns)])
    return options.join(table).iloc[order]


def _pairs(chapter: Chapter) -> Table:
    comparison = chapter.comparison
    pairs = comparison.pairs.rename(columns={"auc_difference": "difference"})
    caption = f"Bonferroni's correction counts {len(pairs):,} pair{'s' * (len(pairs) > 1)}."
    if not comparison.optimistic:
        if len(pairs) >= len(chapter.runs):
            caption += " That is stricter than the ranking, which asks only for the best."
        caption += " “No” means not shown to differ, which is not the same as equal."
    if comparison.baseline is None and len(pairs) > _MOST_PAIRS:
        caption += " These are the leader's pairs; pairs.csv holds all."
        pairs = pairs[pairs["a"] == comparison.leader]
    return Table("pairs", "Pairs", caption, pairs)
