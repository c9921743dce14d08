"""What the image stages and the selectors did."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd

from bench.evaluation.result import Result, Selection
from bench.report.blocks import Block, Chart, Table
from bench.report.chapter import Chapter
from bench.report.plots import lines, ranks

_MOST_SELECTIONS = 6
_MOST_EXTRACTORS = 4
_MOST_FEATURES = 15


def selection(chapter: Chapter) -> Iterator[Block]:
    results = _distinct(chapter.comparison.results)
    if len(results) < len(chapter.runs) and any(_selects(r.selection) for r in results.values()):
        yield "Pipelines that share their features are shown once, under the name of the best."
    yield from _error_curves(chapter, results)
    yield from _searches({n: r for n, r in results.items() if r.selection.history.size})
    named = {name: r for name, r in results.items() if r.selection.frequency.size}
    if named and selects_often(chapter.leader):
        yield from _frequencies(named)
    yield from _chosen(chapter, named)


def quality(chapter: Chapter) -> Iterator[Block]:
    rows = [
        {stage: run.options.get(stage, "") for stage in ("filter", "segmenter")}
        | {key: v for key, v in run.options.items() if key.startswith(("filter.", "segmenter."))}
        | dict(run.result.quality)
        for run in chapter.runs.values()
        if run.result and run.result.quality
    ]
    if rows:
        table = pd.DataFrame(rows).drop_duplicates()
        yield Table(
            "image_quality",
            "Filters and outlines",
            "Means over the cases. PSNR and SSIM compare the filtered image with the original: "
            "higher means less changed, not better. Dice is the overlap of the segmenter's outline "
            "with the cohort's own, from 0 to 1.",
            table[sorted(table, key=lambda key: table[key].dtype.kind == "f")],
        )


def selects_often(result: Result) -> bool:
    """One split selects only once, and so does the thesis's protocol."""
    return len(result.failures) > 1 and not result.protocol.optimistic


def stability(selection: Selection) -> float:
    """Nogueira, Sechidis and Brown's (2018): 1 if all splits agree, 0 if they pick at random."""
    share, n_splits = selection.frequency, len(selection.sizes)
    by_chance = share.mean() * (1 - share.mean())
    if n_splits < 2 or not by_chance:
        return np.nan
    return float(1 - n_splits / (n_splits - 1) * np.mean(share * (1 - share)) / by_chance)


def _selects(selection: Selection) -> bool:
    return bool(selection.frequency.size or selection.curve.size)


def _distinct(results: Mapping[str, Result]) -> dict[str, Result]:
    """The best of each set of pipelines whose selectors did the same."""
    names: dict[tuple[bytes, ...], str] = {}
    for name, result in results.items():
        arrays = (result.features, *vars(result.selection).values())
        names.setdefault(tuple(array.tobytes() for array in arrays), name)
    return {name: results[name] for name in names.values()}


def _first(results: Mapping[str, Result]) -> dict[str, Result]:
    return dict(islice(results.items(), _MOST_SELECTIONS))


def _error_curves(chapter: Chapter, results: Mapping[str, Result]) -> Iterator[Chart]:
    by_extractor: dict[str, dict[str, Result]] = {}
    for name, result in results.items():
        if result.selection.curve.size:
            extractor = chapter.runs[name].options.get("extractor", "")
            by_extractor.setdefault(extractor, {})[name] = result
    error = (
        "The error that the selector minimised inside the training parts (by default, the Brier "
        "score), averaged over them."
    )
    if chapter.comparison.optimistic:
        error = "The .632+ error of Fisher's discriminant, with features ranked on all cases."
    several = len(by_extractor) > 1
    for number, (extractor, members) in enumerate(islice(by_extractor.items(), _MOST_EXTRACTORS)):
        # In the grid's order, so that a selector keeps its colour from one figure to the next.
        shown = {name: members[name] for name in chapter.runs if name in _first(members)}
        yield Chart(
            "error_curves" + f"_{'abcd'[number]}" * several,
            "Error by number of features" + f": {extractor}" * several,
            f"{error} A dot marks the lowest.",
            partial(lines.error, shown),
        )


def _searches(results: Mapping[str, Result]) -> Iterator[Chart]:
    if not (results := _first(results)):
        return
    yield Chart(
        "convergence",
        "Convergence",
        "The best fitness (for the immune algorithm, affinity) in each generation, averaged over "
        "the training parts.",
        partial(lines.convergence, results),
    )
    fitness = {name: result.selection.fitness for name, result in results.items()}
    medians = [f"{np.median(values):.3g}" for values in fitness.values()]
    yield Chart(
        "affinities",
        "Final fitness or affinity",
        "Of the subset that each training part chose, with the median at the right. Values under "
        "different kernels or kinds of fitness cannot be compared.",
        partial(ranks.boxes, fitness, medians, "Fitness"),
    )


def _frequencies(results: Mapping[str, Result]) -> Iterator[Block]:
    shares = pd.DataFrame(
        {
            name: pd.Series(result.selection.frequency, result.features).groupby(level=0).max()
            for name, result in _first(results).items()
        }
    )
    totals = shares.sum(axis=1)
    shares = shares.loc[totals[totals > 0].nlargest(_MOST_FEATURES).index]
    measure, several = "Share of training parts that kept it", shares.shape[1] > 1
    yield Chart(
        "selection_frequency",
        f"The features that {'were' if several else shares.columns[0]} kept most often",
        "Features that carry the same information take turns, so a low share need not mean that "
        "one is useless.",
        partial(ranks.heat, shares, ".2f", measure)
        if several
        else partial(ranks.shares, shares.iloc[:, 0].to_dict(), measure),
    )
    rows = [
        {
            "pipeline": name,
            "n_selected": result.n_selected,
            "fewest": result.selection.sizes.min(),
            "most": result.selection.sizes.max(),
            "stability": stability(result.selection),
        }
        for name, result in results.items()
    ]
    yield Table(
        "stability",
        "Stability of the selection",
        "Stability is 1 if every training part keeps the same features, and 0 if they agree no "
        "more than chance would. Training parts overlap, so a new cohort would agree less.",
        pd.DataFrame(rows),
    )


def _chosen(chapter: Chapter, results: Mapping[str, Result]) -> Iterator[Table]:
    leaders: dict[str, str] = {}
    for name in results:
        leaders.setdefault(chapter.runs[name].options.get("extractor", ""), name)
    for suffix, name in zip(("", "_b", "_c", "_d"), leaders.values(), strict=False):
        result = results[name]
        columns, frequency = result.selection.columns, result.selection.frequency
        source = "fitted on all cases"
        if len(result.failures) == 1:
            columns, source = np.flatnonzero(frequency), "fitted on the training part"
        if columns.size:
            table = pd.DataFrame({"feature": result.features[columns]})
            yield Table(
                f"best_features{suffix}",
                f"The features of {name}",
                f"Its extractor's best pipeline that keeps named features, {source}.",
                table.assign(frequency=frequency[columns]) if selects_often(result) else table,
            )
