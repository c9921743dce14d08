"""A cohort's feature table: a row a case, from its views and its ready columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bench.cache import Arrays
from bench.errors import UsageError
from bench.measurement.quality import QUALITIES
from bench.measurement.stages import Stages
from bench.measurement.views import Measured, extraction_key, measure_views
from bench_datasets.cohort import Cohort
from bench_methods.arrays import Floats


class MeasurementFailed(RuntimeError):
    """An image stage raised. The message names the image."""


@dataclass(frozen=True, eq=False)
class FeatureTable:
    names: tuple[str, ...]
    values: Floats
    """A row a case, then as many for each perturbed copy."""
    quality: Mapping[str, float]


def feature_tables(
    cohort: Cohort, all_stages: Sequence[Stages | None]
) -> list[FeatureTable | MeasurementFailed]:
    views = [view for case in cohort.cases for view in case.views]
    measured = measure_views(views, [stages for stages in all_stages if stages is not None])
    tables: list[FeatureTable | MeasurementFailed] = []
    for stages in all_stages:
        try:
            tables.append(_table(cohort, stages, measured))
        except MeasurementFailed as failure:
            tables.append(failure)
    return tables


def feature_table(cohort: Cohort, stages: Stages | None) -> FeatureTable:
    [table] = feature_tables(cohort, [stages])
    if isinstance(table, MeasurementFailed):
        raise UsageError(str(table))
    return table


def _table(
    cohort: Cohort, stages: Stages | None, measured: list[dict[str, Measured]]
) -> FeatureTable:
    columns: dict[str, Floats] = {}
    quality: dict[str, float] = {}
    for extractor in stages.extractors if stages else ():
        assert stages is not None
        entries = _succeeded([found[extraction_key(stages, extractor)] for found in measured])
        if any(entry["names"] != entries[0]["names"] for entry in entries):
            raise MeasurementFailed(
                f"{extractor.name} gave different features for different images"
            )
        values = _by_case(cohort, np.stack([entry["values"] for entry in entries], axis=1), stages)
        for name, column in zip(
            entries[0]["names"].item().decode().split("\n"), values.T, strict=True
        ):
            if name in columns and not np.array_equal(columns[name], column, equal_nan=True):
                name = f"{extractor.name.removeprefix('extractor.')}_{name}"
            columns[name] = column
        quality = _mean_quality(entries)
    if cohort.columns is not None:
        ready = cohort.columns.loc[[case.id for case in cohort.cases]]
        repeated = np.tile(ready.to_numpy(np.float64), (1 + (stages.copies if stages else 0), 1))
        columns |= dict(zip(map(str, ready.columns), repeated.T, strict=True))
    return FeatureTable(tuple(columns), np.column_stack(list(columns.values())), quality)


def _succeeded(entries: list[Measured]) -> list[Arrays]:
    for entry in entries:
        if isinstance(entry, str):
            raise MeasurementFailed(entry)
    return [entry for entry in entries if not isinstance(entry, str)]


def _by_case(cohort: Cohort, by_view: Floats, stages: Stages) -> Floats:
    """From (copy, view, feature) to rows. A bilateral pair gives the difference of its views."""
    if by_view.shape[1] == 2 * len(cohort.cases):
        difference = by_view[:, 0::2] - by_view[:, 1::2]
        by_view = difference if stages.signed else np.abs(difference)
    elif by_view.shape[1] != len(cohort.cases):
        raise MeasurementFailed("some cases are pairs of views and some are not")
    return by_view.reshape(-1, by_view.shape[2])


def _mean_quality(entries: list[Arrays]) -> dict[str, float]:
    by_name = zip(QUALITIES, np.transpose([entry["quality"] for entry in entries]), strict=True)
    return {
        name: float(np.nanmean(values)) for name, values in by_name if not np.isnan(values).all()
    }
