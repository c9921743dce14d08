"""The 22 morphological features of Muñoz Meza (MSc thesis, CINVESTAV 2014, Table 4.1)."""

from itertools import pairwise

import numpy as np

from bench_methods.arrays import Features, Floats, Image, Mask
from bench_methods.extractors.gradients import mean_gradient
from bench_methods.extractors.grey_levels import entropy
from bench_methods.extractors.outline import (
    Polygon,
    area,
    convex_hull,
    equivalent_ellipse,
    hull_depths,
    peaks,
    perimeter,
    trace_outline,
)
from bench_methods.extractors.regions import crop, dilate, erode, framed
from bench_methods.extractors.skeleton import skeleton
from bench_methods.extractors.units import length_unit

# In pixels.
BAND = 3
CLOSING_RADIUS = 10
TOUCHING = 1.0
SUBSTANTIAL = 3.0


def morphology(image: Image, mask: Mask, pixel_size: float | None = None) -> Features:
    """Describe a lesion's shape, and with three features its echo.

    Area, closing ratio and echo are those of the whole mask. The others describe the outline of
    its largest piece.
    """
    pixel, unit = length_unit(pixel_size)
    image, mask = crop(image, mask, margin=BAND)
    outline = trace_outline(mask)
    enclosed, length = area(outline), perimeter(outline)
    ellipse = equivalent_ellipse(outline)
    radii = np.abs(outline - ellipse.centre)
    corners = convex_hull(outline)
    hull = outline[corners]
    depressions = peaks(hull_depths(outline, corners), TOUCHING, SUBSTANTIAL)
    axis = skeleton(outline)
    beyond_circle = np.abs(outline - axis.centre) - axis.radius

    features = {
        **_radial_length(radii / radii.max()),
        "solidity": enclosed / area(hull),
        f"hull_residual_{unit}": (area(hull) - enclosed) / perimeter(hull) * pixel,
        "protuberances_and_depressions": 2 * len(depressions),
        "lobulation_index": _lobulation_index(outline, depressions.tolist()),
        "undulations": len(peaks(beyond_circle, TOUCHING, SUBSTANTIAL)),
        "boundary_contrast": boundary_contrast(image, mask),
        "echo_mean": image[mask].mean(dtype=float),
        "echo_gradient": mean_gradient(image, mask),
        "orientation_deg": abs(np.degrees(ellipse.angle)),
        f"ellipse_distance_{unit}": np.abs(radii - ellipse.radii_towards(outline)).mean() * pixel,
        "ellipse_perimeter_ratio": length / ellipse.perimeter,
        "axis_ratio": ellipse.major / ellipse.minor,
        "depth_to_width": np.ptp(outline.imag) / np.ptp(outline.real),
        "circularity": length**2 / enclosed,
        "closing_ratio": _closing_ratio(mask),
        f"area_{unit}2": np.count_nonzero(mask) * pixel**2,
        "skeleton_end_points": axis.end_points,
        "skeleton_length_ratio": axis.length / ellipse.perimeter,
    }
    return {name: float(value) for name, value in features.items()}


def boundary_contrast(image: Image, mask: Mask) -> float:
    """How much brighter the band just outside a mask is than the band just inside (Eq. 3.24)."""
    outer = dilate(mask, BAND, square=True) & ~mask
    inner = mask & ~erode(mask, BAND, square=True)
    if not outer.any():
        return 0.0
    return float(image[outer].mean(dtype=float) - image[inner].mean(dtype=float))


def _radial_length(radii: Floats) -> Features:
    """Eqs. 3.3 to 3.6, of the distances from the centroid over the largest of them."""
    percentiles = np.bincount(np.minimum(100 * radii, 99).astype(int))
    return {
        "radial_deviation": float(radii.std(ddof=1)),
        "radial_area_ratio": np.maximum(radii - radii.mean(), 0).sum() / (len(radii) - 1),
        "radial_entropy": float(entropy(percentiles / len(radii))),
        "radial_roughness": np.abs(np.diff(radii, append=radii[0])).mean(),
    }


def _lobulation_index(outline: Polygon, depressions: list[int]) -> float:
    """Range over mean of the areas that chords between neighbouring depressions cut off."""
    if len(depressions) < 2:
        return 0.0
    twice = np.concatenate([outline, outline])
    cuts = pairwise([*depressions, depressions[0] + len(outline)])
    lobes = [abs(area(twice[start : stop + 1])) for start, stop in cuts]
    return (max(lobes) - min(lobes)) / (sum(lobes) / len(lobes))


def _closing_ratio(mask: Mask) -> float:
    closed = erode(dilate(framed(mask, CLOSING_RADIUS + 1), CLOSING_RADIUS), CLOSING_RADIUS)
    return np.count_nonzero(mask) / np.count_nonzero(closed)
