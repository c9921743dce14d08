"""A comparison together with the runs behind it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import pandas as pd

from bench.evaluation.result import Result
from bench.report.blocks import Chart, Table
from bench.statistics.comparison import Comparison
from bench.study import CohortSummary, Run, Study

Exhibit = TypeVar("Exhibit", bound=Chart | Table)

MOST_ROWS = 30
"""Of a figure with a row a pipeline."""


@dataclass(frozen=True, eq=False)
class Chapter:
    comparison: Comparison
    runs: Mapping[str, Run]
    """By name, in the order in which they were asked for."""
    title: str
    """What sets it apart from the study's other comparisons; empty if there are none."""
    suffix: str
    """Of its files' names."""

    @property
    def leader(self) -> Result:
        return self.comparison.results[self.comparison.leader]

    @property
    def cohort(self) -> CohortSummary:
        return self.runs[self.comparison.leader].cohort

    @property
    def heading(self) -> str:
        return self.title + " (optimistic)" * bool(self.title and self.comparison.optimistic)

    def marked(self, block: Exhibit) -> Exhibit:
        """With this chapter's caveat, and a file name of its own."""
        title = f"{block.title} ({self.title})" if self.title else block.title
        warning = caveat(self.runs.values())
        return replace(block, name=block.name + self.suffix, title=title, caveat=warning)

    @cached_property
    def varied(self) -> pd.DataFrame:
        """The options in which the pipelines differ, indexed by name."""
        options = _options(self.runs.values())
        return options.loc[:, options.nunique() > 1]

    def leading(self, count: int) -> dict[str, Result]:
        """The best results, among which the baseline always has a place."""
        results, baseline = self.comparison.results, self.comparison.baseline
        names = list(results)[:count]
        if baseline is not None and baseline not in names:
            names[-1] = baseline
        return {name: results[name] for name in names}

    def rows(self, count: int = MOST_ROWS) -> pd.DataFrame:
        """The comparison's table, for the leading results."""
        table = self.comparison.table
        return table[table["pipeline"].isin(list(self.leading(count)))]

    def extent(self, count: int = MOST_ROWS) -> str:
        """The sentence that ends a caption if some pipelines are left out."""
        if len(self.runs) <= count:
            return ""
        baseline = ", with the baseline" if self.comparison.baseline else ""
        return f" Shown: the leading {count} of {len(self.runs)} pipelines{baseline}."


def chapters(study: Study) -> list[Chapter]:
    """One a comparison, the optimistic last."""
    comparisons = sorted(study.comparisons, key=lambda comparison: comparison.optimistic)
    members = [[run for run in study.runs if run.name in c.results] for c in comparisons]
    if len(comparisons) == 1:
        return [Chapter(comparisons[0], {run.name: run for run in members[0]}, "", "")]
    return [
        Chapter(comparison, {run.name: run for run in runs}, title, f"_{number}")
        for number, (comparison, runs, title) in enumerate(
            zip(comparisons, members, _titles(members), strict=True), 1
        )
    ]


def caveat(runs: Iterable[Run]) -> str:
    """What every figure and table about these runs must say of them."""
    runs = list(runs)
    synthetic = any(run.cohort.synthetic for run in runs)
    optimistic = any(run.result and run.result.protocol.optimistic for run in runs)
    warnings = {"Synthetic data.": synthetic, "Optimistic: selection saw test cases.": optimistic}
    return " ".join(warning for warning, applies in warnings.items() if applies)


def _options(runs: Iterable[Run]) -> pd.DataFrame:
    options = {run.name: dict(run.options) for run in runs}
    return pd.DataFrame(list(options.values()), index=list(options), dtype=object).fillna("")


def _titles(members: Sequence[Sequence[Run]]) -> list[str]:
    options = _options(run for runs in members for run in runs)
    parts = [options.loc[[run.name for run in runs]] for runs in members]
    keys = [
        key
        for key in options.columns[options.nunique() > 1]
        if all(part[key].nunique() == 1 for part in parts)
    ]
    return [
        " ".join(f"{key}={value}" for key in keys if (value := part[key].iloc[0]))
        or f"Comparison {number}"
        for number, part in enumerate(parts, 1)
    ]
