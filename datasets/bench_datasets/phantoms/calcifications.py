"""Synthetic mammogram patches with clusters of microcalcifications."""

from dataclasses import dataclass

import numpy as np

from bench_datasets.cohort import Case, Cohort, DataError, Scan
from bench_datasets.phantoms.canvas import Field, bounds, clouds, coordinates, eight_bit, grain
from bench_datasets.phantoms.recruitment import Drawing, Patient, recruit

SHAPE = (64, 64)


@dataclass(frozen=True)
class Cluster:
    """Specks around the centre of a patch. Lengths are in pixels."""

    count: int
    contrast: float
    spread: float = 6.0
    size: float = 0.9
    variety: float = 0.2
    """How much the specks' sizes differ."""
    elongation: float = 0.2


def phantom_calc(*, patients: int = 140, task: str = "detection", seed: int = 0) -> Cohort:
    """One patch a patient: calcified or normal, or with a benign or a malignant cluster."""
    tasks = {
        "detection": (_draw_detection, ("normal", "calcified")),
        "malignancy": (_draw_malignancy, ("benign", "malignant")),
    }
    if task not in list(tasks):
        raise DataError(f"dataset.task must be {' or '.join(tasks)}, not {task!r}")
    draw, classes = tasks[task]
    cases = (
        Case(patient.name, patient.name, patient.label, views=(Drawing(draw, patient),))
        for patient in recruit(patients, seed, positive_share=0.5)
    )
    return Cohort(tuple(cases), classes, synthetic=True)


def _draw_detection(patient: Patient, view: int) -> Scan:
    count, contrast = np.exp(0.4 * np.array(patient.traits(0, 0)))
    cluster = Cluster(count=2 + round(4 * count), contrast=0.063 * contrast)
    return _patch(patient.random(1, view), cluster if patient.label else None)


def _draw_malignancy(patient: Patient, view: int) -> Scan:
    """Malignant specks tend to be more, closer, smaller, longer and less alike."""
    count, spread, size, variety, elongation = np.exp(patient.traits(1.6, -0.9, -0.5, 1.1, 1.5))
    cluster = Cluster(
        count=2 + round(6 * count**0.45),
        contrast=0.16,
        spread=9 * spread**0.2,
        size=1.05 * size**0.1,
        variety=0.14 * variety**0.4,
        elongation=0.25 * elongation**0.4,
    )
    return _patch(patient.random(1, view), cluster)


def _patch(random: np.random.Generator, cluster: Cluster | None) -> Scan:
    tissue = random.uniform(0.4, 0.65) + 0.03 * clouds(random, SHAPE, (14, 14))
    strands = grain(random, SHAPE, tuple(random.permutation([1.2, 3.5])))
    noise = random.uniform(0.007, 0.012) * grain(random, SHAPE, 0.5)
    tissue += random.uniform(0.006, 0.014) * strands + noise
    if cluster is None:
        return Scan(eight_bit(tissue), pixel_size=0.2)
    specks = np.array([_speck(random, cluster) for _ in range(cluster.count)])
    contrasts = cluster.contrast * random.uniform(0.7, 1.3, (cluster.count, 1, 1))
    mask = specks.max(axis=0) >= 0.5
    image = eight_bit(tissue + (contrasts * specks).max(axis=0))
    return Scan(image, mask, bounds(mask), pixel_size=0.2)


def _speck(random: np.random.Generator, cluster: Cluster) -> Field:
    """An elliptical Gaussian of height 1, centred on a pixel."""
    rows, columns = coordinates(SHAPE)
    row, column = np.clip(np.rint(random.normal(31.5, cluster.spread, 2)), 4, 59)
    place = ((columns - column) + 1j * (rows - row)) * np.exp(1j * random.uniform(0, np.pi))
    size = cluster.size * random.lognormal(0, cluster.variety)
    stretch = np.exp(cluster.elongation * random.uniform(0.5, 1.5))
    return np.exp(-((place.real / stretch) ** 2 + (place.imag * stretch) ** 2) / (2 * size**2))
