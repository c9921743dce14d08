"""Join a training cohort and a test cohort into one, which `protocol=external` parts again."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from bench.audit import shared_images
from bench.audit.rows import identical_rows
from bench.cache import digest
from bench.cohorts import AuditedCohort
from bench.errors import UsageError, listing
from bench_datasets.cohort import Case, Cohort, Scan, View

_PREFIX = "test/"
_FROM_DICOM = re.compile(r"patient-[0-9a-f]{12}")
"""A hashed PatientID means the same woman in any cohort, which an id such as 7 does not."""


@dataclass(frozen=True)
class _InPixels:
    view: View

    @property
    def name(self) -> str:
        return self.view.name

    def fingerprint(self) -> str:
        return digest(self.view.fingerprint(), "in pixels")

    def load(self) -> Scan:
        return replace(self.view.load(), pixel_size=None)


def in_millimetres(cohort: Cohort) -> bool:
    views = cohort.cases[0].views
    return bool(views) and views[0].load().pixel_size is not None


def in_pixels(cohort: Cohort) -> Cohort:
    """The cohort without its pixel sizes, to match one that has none."""
    cases = (replace(case, views=tuple(map(_InPixels, case.views))) for case in cohort.cases)
    return replace(cohort, cases=tuple(cases))


def opposite(classes: tuple[str, str], others: tuple[str, str]) -> bool:
    """Whether what one cohort calls positive is the other's negative class."""
    return any(a.casefold() == b.casefold() for a, b in zip(classes, others[::-1], strict=True))


def one_source(training: Mapping[str, Any], test: Mapping[str, Any]) -> bool:
    """Whether two datasets' settings name the same files, in which an id means one patient."""
    ours, theirs = (
        [
            Path(str(config[key])).expanduser().resolve()
            for key in ("root", "path")
            if config.get(key)
        ]
        for config in (training, test)
    )
    return bool(ours) and ours == theirs and training.get("sheet") == test.get("sheet")


def joined(training: AuditedCohort, test: AuditedCohort, same_ids: bool) -> AuditedCohort:
    if training.has_images != test.has_images:
        raise UsageError("The training and test cohorts must both be images, or both be tables.")
    if opposite(training.cohort.classes, test.cohort.classes):
        raise UsageError("The two cohorts have opposite positive classes. Set test.positive.")
    columns = _joined_columns(training.cohort, test.cohort)
    if shared := _shared(training, test, columns):
        raise UsageError(
            "The training and test cohorts hold the same case: "
            f"{listing([f'{a} and {b}' for a, b in shared], 20)}. Leave it out of one."
        )
    both = sorted(set(training.cases.patients) & set(test.cases.patients))
    same = [patient for patient in both if same_ids or _FROM_DICOM.fullmatch(patient)]
    if same_ids:
        theirs = set(test.declared_groups.values())
        same += [patient for patient, group in training.declared_groups.items() if group in theirs]
    if same:
        raise UsageError(
            f"The training and test cohorts share patients: {listing(sorted(set(same)))}. "
            "Leave them out of one."
        )
    notes = []
    if both:
        notes.append(
            f"Both cohorts use the ids {listing(both)}; they are taken to be different patients."
        )
    cases = [*map(_in_training, training.cohort.cases), *map(_in_test, test.cohort.cases)]
    synthetic = training.cohort.synthetic or test.cohort.synthetic
    cohort = Cohort(tuple(cases), training.cohort.classes, columns, synthetic=synthetic)
    if in_millimetres(training.cohort) != in_millimetres(test.cohort):
        cohort = in_pixels(cohort)
        notes.append("Only one cohort has pixel sizes, so neither's are used.")
    return replace(
        training,
        name=f"{training.name}, tested on {test.name}",
        cohort=cohort,
        description=(
            "Training cohort:",
            *training.description,
            "Test cohort:",
            *test.description,
            *notes,
        ),
        findings=(*training.findings, *test.findings),
        subgroups=(*training.subgroups, "cohort"),
    )


def _in_training(case: Case) -> Case:
    return replace(case, metadata={**case.metadata, "cohort": "training"})


def _in_test(case: Case) -> Case:
    return replace(
        case,
        id=_PREFIX + case.id,
        patient=_PREFIX + case.patient,
        group=f"{_PREFIX}{case.group}",
        metadata={**case.metadata, "cohort": "test"},
    )


def _joined_columns(training: Cohort, test: Cohort) -> pd.DataFrame | None:
    if training.columns is None:
        return None
    names = list(training.columns.columns)
    offered = () if test.columns is None else test.columns.columns
    absent = [name for name in names if name not in offered]
    if test.columns is None or absent:
        raise UsageError(f"The test cohort lacks the columns {listing(absent)}.")
    return pd.concat([training.columns, test.columns[names].add_prefix(_PREFIX, axis="index")])


def _shared(
    training: AuditedCohort, test: AuditedCohort, columns: pd.DataFrame | None
) -> list[tuple[str, str]]:
    if training.has_images:
        return shared_images(training.cohort, test.cohort)
    ours = set(training.cases.ids)
    copies, _ = identical_rows(columns)
    return [
        (a, b.removeprefix(_PREFIX))
        for ids in copies
        for a in ids
        for b in ids
        if a in ours and b not in ours
    ]
