"""The patients of a synthetic cohort, and views of them that are drawn on demand."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bench_datasets.cohort import DataError, Scan

FEWEST_PATIENTS = 4


@dataclass(frozen=True)
class Patient:
    """Everything about a synthetic patient follows from these three numbers."""

    seed: int
    number: int
    label: int

    @property
    def name(self) -> str:
        return f"p{self.number + 1:04d}"

    def random(self, *stream: int) -> np.random.Generator:
        """A fresh generator: the same for equal `stream`, and unrelated otherwise."""
        key = (self.number, *stream)
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=key))

    def traits(self, *separations: float) -> list[float]:
        """Independent unit normals whose means in the two classes lie `separations` apart."""
        means = (self.label - 0.5) * np.array(separations)
        return self.random().normal(means).tolist()


@dataclass(frozen=True)
class Drawing:
    """A view that is drawn when it is loaded."""

    draw: Callable[[Patient, int], Scan]
    patient: Patient
    view: int = 0

    @property
    def name(self) -> str:
        return f"{self.patient.name}_{self.view + 1}"

    def fingerprint(self) -> str:
        recipe = (self.draw.__module__, self.draw.__qualname__, self.patient, self.view)
        return hashlib.sha256(repr(recipe).encode()).hexdigest()

    def load(self) -> Scan:
        return self.draw(self.patient, self.view)


def recruit(patients: int, seed: int, positive_share: float) -> list[Patient]:
    """Spread the positives evenly, so that a larger cohort extends a smaller one."""
    for key, value, least in (("patients", patients, FEWEST_PATIENTS), ("seed", seed, 0)):
        if isinstance(value, bool) or not isinstance(value, int) or value < least:
            raise DataError(f"dataset.{key} must be a whole number from {least}, not {value!r}")
    # Steps of the golden ratio never repeat, so no fold of every k-th patient holds one class.
    labels = np.arange(patients) * (5**0.5 - 1) / 2 % 1 < positive_share
    return [Patient(seed, number, int(label)) for number, label in enumerate(labels)]
