"""Populations in which the pipelines are equally good by symmetry, but for an optional leader."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from bench.evaluation.cases import Cases
from bench_methods.arrays import Floats, Integers
from bench_methods.scaling import Scaler
from benchmarks.simulation.models import Model

_SITES = {"north": 0.4, "east": 0.3, "south": 0.2, "west": 0.1}
_VIEW_CORRELATION = 0.7
_NEW_PATIENTS = 4000
JUDGED = 4
"""How many pipelines of each cohort have their intervals checked on new patients."""


@dataclass(frozen=True)
class Draw:
    cases: Cases
    tables: Floats
    """For each pipeline, a row a case and a column a feature."""


@dataclass(frozen=True, eq=False)
class Scenario:
    """Each pipeline sees `shared` columns that all see, and `own` that no other does."""

    name: str
    patients: int
    prevalence: float = 0.35
    distance: float = 1.2
    """Between the class means, in standard deviations, spread evenly over the telling columns."""
    shared: int = 0
    own: int = 5
    telling: int = 5
    """How many of a pipeline's columns, the shared first, differ between the classes."""
    leader: float = 0
    """If set, the first pipeline's own telling columns take its distance to this."""
    views: int = 1
    """A patient has from one to this many."""
    skewed: bool = False
    knn: bool = False
    pipelines: int = 30

    @property
    def models(self) -> list[Model]:
        return [Model(self.knn)] * self.pipelines

    def cohort(self, rng: np.random.Generator) -> Draw:
        return self._draw(self.patients, self.pipelines, rng)

    @cached_property
    def population(self) -> Draw | None:
        """New patients. None where the labels are noise, so that every true AUC is 0.5."""
        if not self.distance:
            return None
        return self._draw(_NEW_PATIENTS, min(JUDGED, self.pipelines), np.random.default_rng(0))

    def _draw(self, patients: int, pipelines: int, rng: np.random.Generator) -> Draw:
        labels = (np.arange(patients) < round(self.prevalence * patients)).astype(np.intp)
        patient = np.repeat(np.arange(patients), rng.integers(1, self.views + 1, patients))
        tables = rng.standard_normal((pipelines, patients, self.shared + self.own))
        if self.views > 1:
            tables = np.sqrt(_VIEW_CORRELATION) * tables[:, patient]
            tables += np.sqrt(1 - _VIEW_CORRELATION) * rng.standard_normal(tables.shape)
        tables[:, :, : self.shared] = tables[0, :, : self.shared]
        tables += labels[patient, None] * self._shifts(pipelines)[:, None]
        tables = np.exp(0.7 * tables) if self.skewed else np.ascontiguousarray(tables)
        return Draw(_cases(labels, patient, rng), tables)

    def _shifts(self, pipelines: int) -> Floats:
        shifts = np.zeros((pipelines, self.shared + self.own))
        shifts[:, : self.telling] = self.distance / np.sqrt(self.telling)
        if self.leader:
            rest = self.leader**2 - np.square(shifts[0, : self.shared]).sum()
            shifts[0, self.shared : self.telling] = np.sqrt(rest / (self.telling - self.shared))
        return shifts


@dataclass(frozen=True, eq=False, kw_only=True)
class Permuted(Scenario):
    """Real features, dealt among the pipelines, under shuffled labels. KNN and FLDA alternate."""

    table: Floats
    distance: float = 0

    @property
    def models(self) -> list[Model]:
        return [Model(knn=self.knn and index % 2 == 1) for index in range(self.pipelines)]

    def cohort(self, rng: np.random.Generator) -> Draw:
        columns = rng.permutation(self.table.shape[1])[: self.pipelines * self.own]
        tables = self.table[:, columns.reshape(self.pipelines, self.own)].swapaxes(0, 1).copy()
        labels = (rng.permutation(self.patients) < self.prevalence * self.patients).astype(np.intp)
        return Draw(_cases(labels, np.arange(self.patients), rng), tables)


def _cases(labels: Integers, patient: Integers, rng: np.random.Generator) -> Cases:
    """Patients come from four sites of unequal size; every other one is of the external cohort."""
    rank = np.argsort(np.argsort(labels, kind="stable"))
    subgroups = {
        "site": rng.choice(list(_SITES), len(labels), p=list(_SITES.values()))[patient],
        "cohort": np.where(rank % 2, "test", "train")[patient],
    }
    names = patient.astype(str)
    return Cases(np.arange(len(patient)).astype(str), labels[patient], names, names, subgroups)


TUNING: tuple[Scenario, ...] = (
    Scenario("60, separate", 60),
    Scenario("250, separate, weak", 250, distance=0.5),
    Scenario("150, noise", 150, distance=0),
    Scenario("120, shared, own noise", 120, distance=1.5, shared=3, own=2, telling=3),
    Scenario("100, 5 of 50", 100, distance=1.5, own=50),
    Scenario("200, 5 of 100, weak", 200, distance=0.9, own=100),
    Scenario("100, KNN, views", 100, 0.25, views=3, knn=True),
    Scenario("80, strong, skewed", 80, 0.2, distance=2.2, skewed=True),
    Scenario("250, shared, leader", 250, shared=3, own=2, leader=1.8),
    Scenario("200, one pair, leader", 200, leader=1.8, pipelines=2),
    Scenario("100, 5 of 150, strong", 100, 0.5, distance=2.4, own=150),
    Scenario("100, KNN, strong", 100, 0.4, distance=2.0, knn=True),
    Scenario("80, 5 of 150, noise", 80, 0.5, distance=0, own=150),
)
"""The constants in `bench.statistics.uncertainty` were chosen on these."""

REPORTED: tuple[Scenario, ...] = (
    Scenario("60, half positive", 60, 0.5, distance=1.4),
    Scenario("600, weak, 20 % positive", 600, 0.2, distance=0.6, own=4, telling=4),
    Scenario(
        "150, shared, skewed, 3 views",
        150,
        0.3,
        distance=1.3,
        shared=2,
        own=3,
        views=3,
        skewed=True,
    ),
    Scenario("120, KNN, skewed", 120, 0.3, distance=1.1, own=3, telling=3, skewed=True, knn=True),
    Scenario(
        "80, KNN, shared, 2 views", 80, 0.45, distance=1.6, shared=3, own=2, views=2, knn=True
    ),
    Scenario("150, 5 of 100", 150, 0.4, distance=1.4, own=100),
    Scenario("70, 5 of 60, noise, 2 views", 70, 0.3, distance=0, own=60, views=2),
    Scenario("250, shared, one leads by 0.10", 250, 0.4, distance=1.1, shared=3, own=2, leader=1.7),
    Scenario("200, two pipelines, 1.8 against 1.2", 200, leader=1.8, pipelines=2),
)
"""Those that docs/statistics.md reports. The last, the yardstick of power, is in both lists."""


def permuted(features: Path) -> tuple[Scenario, ...]:
    """Scenarios on the table that `python -m bench features` wrote, with one case a patient."""
    cohort = pd.read_csv(features)
    table = Scaler().fit_transform(cohort.drop(columns=["id", "patient", "group", "label"]))
    table, size = table[:, table.any(axis=0)], len(cohort)
    prevalence = cohort["label"].value_counts(normalize=True).min()
    return (
        Permuted("real, shuffled, 5 of 17", size, prevalence, own=17, table=table),
        Permuted("real, shuffled, KNN and FLDA", size, prevalence, knn=True, table=table),
    )
