"""Evaluate any scikit-learn estimator from Python."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.impute import SimpleImputer

from bench.errors import UsageError
from bench.evaluation.cases import Cases, Sample
from bench.evaluation.engine import evaluate_families
from bench.evaluation.estimators import Estimator, seeded
from bench.evaluation.family import Family
from bench.evaluation.plan import PipelineFailed
from bench.evaluation.protocols import Bootstrap, Protocol
from bench.evaluation.result import Result
from bench_methods.arrays import Integers


def evaluate(
    estimator: Estimator,
    X: Any,
    y: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    protocol: Protocol | None = None,
    sites: ArrayLike | None = None,
    impute: bool = True,
) -> Result:
    """Fit a copy of `estimator` in each training part, and score the cases left out.

    Args:
        estimator: A classifier or a pipeline. An unset `random_state` takes the protocol's seed.
        X: An array or a DataFrame, one row a case.
        y: 1 or True for the positive class; 0, -1 or False for the other.
        groups: Each case's patient. Without them, each row is a patient of its own.
        protocol: `Bootstrap()` by default.
        sites: Each case's site, for `LeaveOneSiteOut`.
        impute: Whether the training part's medians stand in for missing and infinite numbers.

    Raises:
        UsageError: The input is unfit, or too small for the protocol.
        PipelineFailed: More than half of the fits failed.
    """
    protocol = protocol or Bootstrap()
    X = X if isinstance(X, pd.DataFrame) else np.asarray(X, dtype=np.float64)
    if isinstance(X, pd.DataFrame):
        X = X.astype({name: np.float64 for name in X.select_dtypes("number") if X[name].hasnans})
    if X.ndim != 2:
        raise UsageError(f"X must have a row a case and a column a feature, not shape {X.shape}.")
    ids = np.arange(len(X)).astype(str)
    patients = ids if groups is None else _column("groups", groups, len(X)).astype(str)
    subgroups = {} if sites is None else {"site": _column("sites", sites, len(X)).astype(str)}
    cases = Cases(ids, _labels(_column("y", y, len(X))), patients, patients, subgroups)
    names = getattr(X, "columns", [f"x{column}" for column in range(X.shape[1])])
    imputer = None
    if impute and _has_gaps(X):
        output = "pandas" if isinstance(X, pd.DataFrame) else "default"
        imputer = SimpleImputer(strategy="median", keep_empty_features=True).set_output(
            transform=output
        )
        X = X.where(np.isfinite(X)) if output == "pandas" else np.where(np.isfinite(X), X, np.nan)
    sample = Sample(cases, X, tuple(map(str, names)))
    selector, classifier = _stages(seeded(estimator, protocol.seed), protocol)
    family = Family(sample, protocol, [classifier], imputer, selector)
    [(_, [outcome])] = evaluate_families([family], calibrate=False)
    if isinstance(outcome, PipelineFailed):
        raise outcome
    return outcome


def _stages(estimator: Estimator, protocol: Protocol) -> tuple[Estimator | None, Estimator]:
    """Under the thesis's protocol, all but a pipeline's last step is fitted on every case."""
    if not protocol.optimistic or len(getattr(estimator, "steps", ())) < 2:
        return None, estimator
    return estimator[0] if len(estimator) == 2 else estimator[:-1], estimator[-1]


def _column(name: str, values: ArrayLike, length: int) -> Any:
    column = np.asarray(values)
    if column.shape != (length,):
        raise UsageError(f"X has {length} rows, but {name} has shape {column.shape}.")
    if (missing := pd.isna(column)).any():
        raise UsageError(f"{name} is missing in row {missing.argmax()}.")
    return column


def _labels(y: Any) -> Integers:
    if (found := set(y.tolist())) not in ({0, 1}, {-1, 1}):
        raise UsageError(
            f"y must hold two classes, 1 or True for the positive one, but holds "
            f"{sorted(found, key=str)[:10]}. Pass, for example, y == 'malignant'."
        )
    return (y == 1).astype(np.intp)


def _has_gaps(X: Any) -> bool:
    """A table with text in it is left to the estimator's own preprocessing."""
    if isinstance(X, pd.DataFrame) and X.select_dtypes(["number", "bool"]).shape != X.shape:
        return False
    return not np.isfinite(np.asarray(X, dtype=np.float64)).all()
