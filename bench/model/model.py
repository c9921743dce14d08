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
    pipeline: Estimator
    """Scaler, selector and classifier."""
    calibration: Calibration
    trained_on: frozenset[str]
    """The `row_hash` of each training case."""
    versions: Mapping[str, str]

    def columns_of(self, table: FeatureTable) -> Floats:
        """The model's features, matched by name."""
        place = {name: index for index, name in enumerate(table.names)}
        if absent := [name for name in self.features if name not in place]:
            units = " The model measures in millimetres, so the images need a pixel size."
            in_mm = self.in_millimetres and any("_mm" in name for name in absent)
            raise UsageError(
                f"The new cases lack the model's features {listing(absent)}.{units * in_mm}"
            )
        return table.values[:, [place[name] for name in self.features]]

    def threshold(self, name: str) -> float:
        """The score at and above which a case is called positive."""
        return getattr(self.calibration, f"{name}_threshold")

    def scores(self, X: Floats) -> Floats:
        return scores_of(self.pipeline, X)


def row_hash(row: Floats) -> str:
    """Tells a training case when it comes again, and nothing about it."""
    return digest(np.ascontiguousarray(row))[:12]
