"""What the grey levels say: in the lesion's box, and in the tissue around it."""

import numpy as np

from bench_methods.arrays import Features, Floats
from bench_methods.extractors.birads.patch import TINY, Patch, mean

_SPECKLE, _FINE, _MEDIUM, _COARSE = 0.0125, 0.025, 0.05, 0.075
"""Deviations of Gaussians, in radii."""


def speckle(box: Patch) -> Features:
    """A size that needs no ruler: the larger the lesion, the finer speckle is beside it."""

    def change(cells: int) -> float:
        return float(np.abs(box.echo[:, cells:] - box.echo[:, :-cells]).mean()) + TINY

    wide_enough = box.echo.shape[1] > 4
    return {"size_against_speckle": np.log(change(1) / change(4)) if wide_enough else np.nan}


def boundary(box: Patch) -> Features:
    """How clearly the image shows an edge where the outline was drawn."""
    edge, sides = box.band(-0.1, 0.1), box.normal.real**2
    steepness = np.abs(box.gradient(box.echo, _MEDIUM))
    slope = box.gradient(box.echo, _FINE)
    along = (slope * box.normal.conj()).imag
    rim, core = box.band(-0.3, -0.1), box.band(-np.inf, -0.3)
    return {
        "margin_indistinct": -mean(steepness, edge),
        "margin_indistinct_sides": -mean(steepness, edge * sides),
        "margin_broken": mean(along**2, edge) / (mean(np.abs(slope) ** 2, edge) + TINY),
        "margin_fading": mean(box.echo, rim * sides**2) - mean(box.echo, core),
    }


def echo_pattern(box: Patch) -> Features:
    """How dark and how uneven the lesion is."""
    body = box.band(-np.inf, -0.1)
    blotches = box.blurred(box.echo, 0.1)
    specks = box.blurred(box.echo, _FINE) - blotches
    heterogeneity = _deviation(blotches, body)
    return {
        "echo_darkness": -mean(box.echo, body),
        "echo_heterogeneity": heterogeneity,
        "echo_patchiness": heterogeneity / (_deviation(box.echo, body) + TINY),
        "echo_bright_foci": mean(specks**3, body) / (mean(specks**2, body) ** 1.5 + TINY),
    }


def architecture(box: Patch) -> Features:
    """Benign tissue keeps its layers, parallel to the skin; a cancer's echoes have no order."""
    finest, fine, coarse = (box.grain(scale, window=0.2) for scale in (_SPECKLE, _FINE, _COARSE))
    whole = box.band(-np.inf, 0.4)
    return {
        "layers_lost_inside": 1 - mean(np.abs(fine), box.band(-np.inf, -0.1)),
        "layers_lost_at_margin": 1 - mean(np.abs(fine), box.band(-0.2, 0.2)),
        "layers_lost_in_speckle": 1 - mean(np.abs(finest), whole),
        "layers_upright_fine": mean(fine.real, whole),
        "layers_upright_coarse": mean(coarse.real, whole),
    }


def surroundings(scene: Patch) -> Features:
    """The halo and the neighbouring tissue planes, which a tight crop does not show."""
    sides, above = scene.normal.real**2, np.maximum(-scene.normal.imag, 0) ** 2
    near, far, around = scene.band(0.1, 0.3), scene.band(0.6, 1), scene.band(0.1, 0.4)
    grain = scene.grain(_FINE, window=0.1)
    return {
        "halo_sides": mean(scene.echo, near * sides) - mean(scene.echo, far * sides),
        "halo_above": mean(scene.echo, near * above) - mean(scene.echo, far * above),
        "tissue_layers_lost": 1 - mean(np.abs(grain), around),
        "tissue_layers_upright": mean(grain.real, around * above),
    }


def posterior(scene: Patch) -> Features:
    """How dark it is behind the lesion, against tissue at that depth and against the lesion."""
    rows, columns = np.nonzero(scene.inside)
    y, x = np.indices(scene.echo.shape)
    off_axis = np.abs(x - columns.mean()) / (np.ptp(columns) + 1)
    below = y > rows.max()
    behind = mean(scene.echo, below & (off_axis < 0.3))
    return {
        "posterior_shadow": mean(scene.echo, below & (off_axis > 0.6)) - behind,
        "posterior_darkness": mean(scene.echo, scene.inside) - behind,
    }


def _deviation(values: Floats, weights: Floats) -> float:
    return float(np.sqrt(mean((values - mean(values, weights)) ** 2, weights)))
