"""What the outline alone says: orientation, shape and the course of the margin.

Most outlines are tame and a few are wild, so the measures of irregularity are square roots.
"""

import numpy as np
from scipy import ndimage

from bench_methods.arrays import Features, Floats
from bench_methods.extractors.birads.lesion import Lesion
from bench_methods.extractors.outline import (
    Polygon,
    area,
    convex_hull,
    equivalent_ellipse,
    following,
    hull_depths,
    perimeter,
    trace_outline,
)
from bench_methods.extractors.regions import framed

_CELLS = 80
_TREMOR = 0.04
"""Detail finer than this many radii tells of the hand and the drawing tool, not of the lesion."""
_STEP = 0.5
"""And detail finer than this many pixels tells of the grid."""
_FINE, _COARSE = 0.075, 0.15
_SPIKE = 3
"""The tip of a spike curves at least this many times as sharply as the lesion's disc."""


def contour(lesion: Lesion) -> Polygon:
    """The outline in radii, with neither tremor nor the steps of a coarse pixel grid."""
    deviation = _CELLS * np.hypot(_TREMOR, _STEP / lesion.radius)
    mask = framed(lesion.redrawn(_CELLS), _CELLS // 10)
    cover = ndimage.gaussian_filter(mask, deviation, output=np.float32, truncate=3)
    return trace_outline(cover > cover.max() / 2) / _CELLS


def orientation(outline: Polygon) -> Features:
    """Benign masses lie along the tissue planes; cancers grow across them."""
    ellipse = equivalent_ellipse(outline)
    cosine, sine = np.cos(ellipse.angle), np.sin(ellipse.angle)
    depth = np.hypot(ellipse.major * sine, ellipse.minor * cosine)
    width = np.hypot(ellipse.major * cosine, ellipse.minor * sine)
    steps = _steps(_smoothed(outline, _FINE))
    return {
        "orientation_log_depth_to_width": np.log(depth / width),
        "orientation_steepness": np.abs(steps.imag).sum() / np.abs(steps).sum(),
        "orientation_roundness": ellipse.minor / ellipse.major,
    }


def shape(outline: Polygon) -> Features:
    """How far the outline is from an ellipse, and from being convex."""
    ellipse = equivalent_ellipse(outline)
    reach = np.abs(outline - ellipse.centre) / ellipse.radii_towards(outline)
    corners = convex_hull(outline)
    return {
        "shape_ellipse_misfit": _root(reach.std() / reach.mean()),
        "shape_hull_gap": _root(1 - area(outline) / area(outline[corners])),
        "shape_excess_perimeter": _root(1 - perimeter(outline[corners]) / perimeter(outline)),
        "shape_notch_depth": _root(hull_depths(outline, corners).max()),
    }


def margin(outline: Polygon) -> Features:
    """Lobes, angles and spikes, from how the outline turns at a coarse and at a fine scale."""
    coarse, _ = _turns(outline, _COARSE)
    fine, lengths = _turns(outline, _FINE)
    curvature = fine / lengths
    bends = np.arcsinh(curvature)
    harmonics = np.fft.fft(outline, norm="forward")
    ripples = np.concatenate([harmonics[8:16], harmonics[-15:-7]])
    return {
        "margin_lobulation": _root(-coarse[coarse < 0].sum()),
        "margin_microlobulation": _root(-fine[fine < 0].sum()),
        "margin_concave_share": np.average(np.clip(-curvature, 0, 1), weights=lengths),
        "margin_angularity": np.log1p(np.abs(bends - np.roll(bends, 1)).sum()),
        "margin_spiculation": _root(np.maximum(fine - _SPIKE * lengths, 0).sum()),
        "margin_ripple": _root(float(np.linalg.norm(ripples))),
    }


def _steps(outline: Polygon) -> Polygon:
    return following(outline) - outline


def _smoothed(outline: Polygon, scale: float) -> Polygon:
    """With a Gaussian of `scale` radii along the outline, whose points are about a cell apart."""
    return ndimage.gaussian_filter1d(outline, scale * _CELLS, mode="wrap")


def _turns(outline: Polygon, scale: float) -> tuple[Floats, Floats]:
    """The angle turned at each point, negative where concave, and the length of each step."""
    steps = _steps(_smoothed(outline, scale))
    return np.angle(steps * np.roll(steps, 1).conj()), np.abs(steps).clip(min=1e-9)


def _root(value: float) -> float:
    return float(np.sqrt(max(value, 0)))
