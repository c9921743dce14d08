"""What one command found: all that the console, the report and MLflow are told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bench.evaluation.result import Result
from bench.statistics.comparison import Comparison
from bench_datasets.cohort import Finding


@dataclass(frozen=True, eq=False)
class CohortSummary:
    name: str
    classes: tuple[str, str]
    """What labels 0 and 1 stand for."""
    synthetic: bool
    description: Sequence[str]
    """The audit's summary, a sentence a line."""
    findings: Sequence[Finding]
    fingerprint: str


@dataclass(frozen=True, eq=False)
class Run:
    """One pipeline of a study."""

    name: str
    options: Mapping[str, str]
    """The option on each axis, such as `selector`, and the value of each swept key."""
    config: Mapping[str, Any]
    """The resolved configuration."""
    cohort: CohortSummary
    versions: Mapping[str, str]
    result: Result | None
    failure: str = ""
    """Why there is no result."""
    run_id: str = ""
    """In MLflow, once it is logged."""


@dataclass(frozen=True, eq=False)
class Search:
    """An Optuna study. Its winner's Run is scored on the patients who were set aside."""

    trials: pd.DataFrame
    """A row a trial: `number`, `auc` (NaN if it failed), then a column for each key searched."""
    importances: Mapping[str, float]
    best_params: Mapping[str, Any]
    best_overrides: Sequence[str]
    search_auc: float
    """The best trial's, which is optimistic."""
    n_set_aside: int
    looks: int
    """How many winners have been scored on the patients set aside."""


@dataclass(frozen=True, eq=False)
class Study:
    command: str
    """What to type to repeat it."""
    runs: Sequence[Run]
    comparisons: Sequence[Comparison]
    """One for each set of runs that met the same splits, such as one a protocol."""
    search: Search | None = None
