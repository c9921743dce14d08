"""The outcomes of many cohorts as Markdown: a row a scenario, a column a protocol."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pandas as pd

Cell: TypeAlias = Callable[[pd.DataFrame], str]


def markdown(outcomes: pd.DataFrame) -> str:
    """Each ± is a Monte Carlo standard error."""
    tables: dict[str, tuple[str, Cell]] = {
        "False alarms for one pair, %": ("one pair", _mean("one pair")),
        "False alarms for any pair among 30, %": ("any pair", _mean("any pair")),
        "False alarms against a baseline, %": ("baseline", _mean("baseline")),
        "False alarms of the rank test for one pair, %": ("rank test", _mean("rank test")),
        "The set that could be the best holds the true best, %": ("kept", _mean("kept")),
        "Size of that set": ("set", _mean("set", scale=1)),
        "Power for one pair, %": ("power", _mean("power")),
        "True lead, in hundredths of AUC": ("power", _mean("lead")),
        "Coverage, % (and width against the ideal)": ("covered", _coverage),
        "Estimated minus true AUC, in hundredths": ("bias", _mean("bias")),
    }
    return "\n\n".join(
        f"### {title}\n\n{_table(outcomes.dropna(subset=needed), cell)}"
        for title, (needed, cell) in tables.items()
        if needed in outcomes
    )


def _mean(column: str, scale: float = 100) -> Cell:
    def cell(cohorts: pd.DataFrame) -> str:
        values = scale * cohorts[column].astype(float)
        return f"{values.mean():.1f} ± {values.sem():.1f}"

    return cell


def _coverage(cohorts: pd.DataFrame) -> str:
    """The ideal interval reaches 1.96 times the true root mean squared error either way."""
    ideal = 2 * 1.96 * np.sqrt(cohorts["squared error"].mean())
    return f"{_mean('covered')(cohorts)} ({cohorts['width'].mean() / ideal:.1f})"


def _table(outcomes: pd.DataFrame, cell: Cell) -> str:
    protocols = outcomes["protocol"].unique()
    rows = [["Scenario", *protocols], ["---"] * (len(protocols) + 1)]
    for name, cohorts in outcomes.groupby("scenario", sort=False):
        rows.append([name, *(cell(cohorts[cohorts["protocol"] == p]) for p in protocols)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
