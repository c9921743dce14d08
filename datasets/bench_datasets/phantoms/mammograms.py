"""Synthetic pairs of oblique mammograms, each with a label, a pectoral muscle and skin."""

import numpy as np

from bench_datasets.cohort import Case, Cohort, Scan
from bench_datasets.phantoms.canvas import Field, clouds, coordinates, eight_bit, grain, soft
from bench_datasets.phantoms.recruitment import Drawing, Patient, recruit

HEIGHT, WIDTH = SHAPE = (192, 144)
SKIN = 2
"""Its thickness in pixels."""


def phantom_pairs(*, patients: int = 80, seed: int = 0) -> Cohort:
    """Both breasts of each woman. Their textures tend to differ more if she has a cancer."""
    cases = []
    for patient in recruit(patients, seed, positive_share=0.5):
        views = (Drawing(_draw_breast, patient, 0), Drawing(_draw_breast, patient, 1))
        cases.append(Case(patient.name, patient.name, patient.label, views=views))
    return Cohort(tuple(cases), ("normal", "cancer"), synthetic=True)


def _draw_breast(patient: Patient, view: int) -> Scan:
    """The mask is the breast without skin and muscle. The second view faces the other way."""
    woman, film = patient.random(0), patient.random(1, view)
    rows, columns = coordinates(SHAPE)
    reach, middle = woman.uniform((0.62, 0.5), (0.85, 0.58)) * film.uniform(0.97, 1.03, 2)
    half_height = np.where(rows < middle * HEIGHT, 0.66, 0.38) * HEIGHT
    radius = np.hypot(columns / (reach * WIDTH), (rows - middle * HEIGHT) / half_height)
    depth = (1 - radius) * reach * WIDTH
    thickness = np.sqrt(np.clip(depth / 25, 0, 1))
    top, foot = woman.uniform((0.2, 0.35), (0.32, 0.55)) * film.uniform(0.9, 1.1, 2)
    under_muscle = top * WIDTH * (1 - rows / (foot * HEIGHT)) - columns

    tissue = woman.uniform(0.36, 0.48) + _parenchyma(patient, view) * soft(-under_muscle, 2)
    image = thickness * (tissue + 0.25 * soft(under_muscle, 0.8))
    image += 0.12 * soft(depth, 0.4) * soft(SKIN - depth, 1.5)
    image += 0.03 + 0.005 * film.standard_normal(SHAPE)
    _stick_label(image, film)
    mask = (depth > SKIN) & (under_muscle < 0)
    facing = np.s_[:, :: -1 if view else 1]
    return Scan(eight_bit(image[facing]), mask[facing].copy(), pixel_size=1.0)


def _parenchyma(patient: Patient, view: int) -> Field:
    """A woman's own texture, coarser, stronger and more streaked on one side than on the other."""
    woman, film = patient.random(2), patient.random(3, view)
    coarser, stronger, streaked = 0.09 * np.exp(0.55 * np.array(patient.traits(1.5, 1.2, 2)))
    side = 1 if view == woman.integers(2) else -1
    size = woman.uniform(0.8, 1.2) * np.exp(side * coarser)
    strength = woman.uniform(0.025, 0.04) * np.exp(side * stronger)
    glands = woman.uniform(0.015, 0.03) * clouds(film, SHAPE, (10, 10))
    stretch = np.exp(side * streaked)
    return glands + strength * grain(film, SHAPE, (size / stretch, size * stretch))


def _stick_label(image: Field, random: np.random.Generator) -> None:
    """A bright card with dark lettering, in the top corner away from the chest."""
    top, left = random.integers((2, WIDTH - 20), (8, WIDTH - 15))
    card = image[top : top + 20, left : left + 14]
    card[:] = 0.92
    card[4:16, 3:11] -= 0.6 * np.kron(random.random((6, 4)) < 0.4, np.ones((2, 2)))
