"""Synthetic B-mode scans: echogenicity times speckle, compressed as a scanner does."""

from dataclasses import dataclass

import numpy as np

from bench_datasets.cohort import Case, Cohort, Scan
from bench_datasets.phantoms.canvas import (
    Field,
    Shape,
    bounds,
    clouds,
    coordinates,
    eight_bit,
    grain,
    soft,
)
from bench_datasets.phantoms.recruitment import Drawing, Patient, recruit


@dataclass(frozen=True)
class Scanner:
    """How one make of machine renders the same tissue."""

    name: str
    speckle: tuple[float, float]
    """Axial and lateral size, in pixels."""
    gain: float
    gamma: float


SCANNERS = (
    Scanner("A", speckle=(0.6, 1.1), gain=0.50, gamma=0.55),
    Scanner("B", speckle=(0.7, 1.5), gain=0.56, gamma=0.48),
    Scanner("C", speckle=(0.6, 1.3), gain=0.45, gamma=0.62),
)


@dataclass(frozen=True)
class Lesion:
    """What all views of one lesion have in common."""

    radius: float
    aspect: float = 0.7
    """Depth over width."""
    lobulation: float = 0.03
    blur: float = 0.8
    echo: float = 0.15
    """Relative to the tissue around it."""
    mottle: float = 0.3
    shadow: float = 0.0
    """Positive for a shadow behind the lesion, negative for enhancement."""


def phantom(*, patients: int = 160, seed: int = 0) -> Cohort:
    """Benign and malignant lesions. A quarter of the patients have two or three views."""
    cases = []
    for patient in recruit(patients, seed, positive_share=0.4):
        scanner, views = _visit(patient)
        for view in range(views):
            drawing = Drawing(_draw_lesion, patient, view)
            metadata = {"scanner": scanner.name}
            cases.append(Case(drawing.name, patient.name, patient.label, metadata, (drawing,)))
    return Cohort(tuple(cases), synthetic=True)


def phantom_mass(*, patients: int = 130, seed: int = 0) -> Cohort:
    """Small scans with a mass or without, one a patient. Only those with a mass have a mask."""
    cases = []
    for patient in recruit(patients, seed, positive_share=0.6):
        metadata = {"scanner": _visit(patient)[0].name}
        views = (Drawing(_draw_mass, patient),)
        cases.append(Case(patient.name, patient.name, patient.label, metadata, views))
    return Cohort(tuple(cases), ("normal", "mass"), synthetic=True)


def _visit(patient: Patient) -> tuple[Scanner, int]:
    """The scanner and the number of views, neither of which depends on the label."""
    random = patient.random(0)
    scanner = SCANNERS[random.integers(len(SCANNERS))]
    return scanner, int(random.choice([1, 2, 3], p=[0.75, 0.2, 0.05]))


def _draw_lesion(patient: Patient, view: int) -> Scan:
    size, aspect, lobulation, blur, echo, mottle, shadow = patient.traits(
        0.2, 1.3, 2.1, 0.5, 0.0, 0.4, 0.7
    )
    lesion = Lesion(
        radius=21 * float(np.exp(0.14 * size)),
        aspect=0.72 * float(np.exp(0.18 * aspect)),
        lobulation=0.04 * float(np.exp(0.4 * lobulation)),
        blur=0.9 * float(np.exp(0.3 * blur)),
        echo=0.16 * float(np.exp(0.25 * echo)),
        mottle=0.3 * float(np.exp(0.35 * mottle)),
        shadow=0.3 * shadow,
    )
    return _scan(patient.random(1, view), (128, 160), _visit(patient)[0], lesion)


def _draw_mass(patient: Patient, view: int) -> Scan:
    size, echo, shadow = patient.traits(0, 0, 0)
    mass = Lesion(
        radius=13 * float(np.exp(0.25 * size)),
        echo=0.2 * float(np.exp(0.4 * echo)),
        shadow=0.3 * shadow,
    )
    random, scanner = patient.random(1, view), _visit(patient)[0]
    return _scan(random, (64, 80), scanner, mass if patient.label else None)


def _scan(
    random: np.random.Generator, shape: Shape, scanner: Scanner, lesion: Lesion | None
) -> Scan:
    rows, _ = coordinates(shape)
    layers = clouds(random, shape, (3, 16))
    echo = np.exp(0.35 * layers + 0.2 * clouds(random, shape, (12, 20)) - 0.4 * rows / shape[0])
    mask, box = None, None
    if lesion is not None:
        depth = _depth_inside(random, shape, lesion)
        inside = soft(depth, lesion.blur)
        interior = lesion.echo * np.exp(lesion.mottle * clouds(random, shape, (3, 4)))
        crossed = np.cumsum(inside, axis=0) / (2 * lesion.radius)
        echo = (echo + inside * (interior - echo)) * np.exp(-lesion.shadow * crossed * (1 - inside))
        mask = depth > 0
        box = bounds(mask)
    speckle = np.hypot(*(grain(random, shape, scanner.speckle) for _ in range(2)))
    image = eight_bit(scanner.gain * (echo * speckle) ** scanner.gamma)
    return Scan(image, mask, box, pixel_size=0.25)


def _depth_inside(random: np.random.Generator, shape: Shape, lesion: Lesion) -> Field:
    """Roughly the signed distance from the outline: an ellipse with ripples of random phase."""
    rows, columns = coordinates(shape)
    row, column = (random.uniform(0.38, 0.62, 2) * shape).tolist()
    tilt, stretch = random.normal(0, 0.2), lesion.aspect**0.5 * random.uniform(0.96, 1.04)
    place = ((columns - column) + 1j * (rows - row)) * complex(np.exp(1j * tilt))
    across, down = place.real * stretch, place.imag / stretch
    angles, orders = np.linspace(-np.pi, np.pi, 257), np.arange(3, 12)[:, None]
    ripples = np.cos(orders * angles + random.uniform(0, 2 * np.pi, orders.shape)) * 3 / orders
    reach = (lesion.radius * np.exp(lesion.lobulation * ripples.sum(axis=0))).astype(np.float32)
    sector = np.rint((np.arctan2(down, across) / np.pi + 1) * 128).astype(np.intp)
    return reach[sector] - np.hypot(across, down)
