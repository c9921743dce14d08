"""A fitted pipeline, from filter to calibrated probability."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bench.cache import digest
from bench.errors import UsageError, listing
from bench.evaluation.calibration import Calibration
from bench.evaluation.estimators import Estimator, scores_of
from bench.measurement.table import FeatureTable
from bench_methods.arrays import Floats

THRESHOLDS = ("balanced", "sensitive")


@dataclass(frozen=True, eq=False)
class Model:
    config: Mapping[str, Any]
    features: tuple[str, ...]
    classes: tuple[str, str]
    in_millimetres: bool
    paired: bool
    """Whether a case is a bilateral pair, whose features are differences."""
    pipeline: Estimator
    """Scaler, selector and classifier."""
    calibration: Calibration
    trained_on: frozenset[str]
    """The `row_hash` of each training case."""
    versions: Mapping[str, str]

    def columns_of(self, table: FeatureTable) -> Floats:
        """The model's features, matched by name."""
        columns = dict(zip(table.names, table.values.T, strict=True))
        # A category, such as side=left, that no new case has is 0 wherever the side is known.
        unmet = {name.partition("=")[0]: 0 * own for name, own in columns.items() if "=" in name}
        for name in self.features:
            if "=" in name and (variable := name.partition("=")[0]) in unmet:
                columns.setdefault(name, unmet[variable])
        if absent := [name for name in self.features if name not in columns]:
            units = " The model measures in millimetres, so the images need a pixel size."
            in_mm = self.in_millimetres and any("_mm" in name for name in absent)
            raise UsageError(
                f"The new cases lack the model's features {listing(absent)}.{units * in_mm}"
            )
        return np.column_stack([columns[name] for name in self.features])

    def threshold(self, name: str) -> float:
        """The score at and above which a case is called positive."""
        return getattr(self.calibration, f"{name}_threshold")

    def scores(self, X: Floats) -> Floats:
        return scores_of(self.pipeline, X)


def row_hash(row: Floats) -> str:
    """Tells a training case when it comes again, and nothing about it."""
    return digest(np.ascontiguousarray(row))[:12]
