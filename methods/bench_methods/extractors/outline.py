"""A region's outline as a smooth polygon, and the geometry of polygons.

A polygon is an array of complex numbers, `column + 1j * row`. An outline runs clockwise on the
screen, which makes its signed area positive.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.spatial import ConvexHull

from bench_methods.arrays import Floats, Integers, Mask
from bench_methods.extractors.regions import framed

Polygon: TypeAlias = NDArray[np.complex128]

SMOOTHING = 2.0
"""Deviation, in pixel edges, of the Gaussian that takes the staircase off an outline."""


@dataclass(frozen=True)
class Ellipse:
    centre: complex
    major: float
    """Half the long axis."""
    minor: float
    angle: float
    """Of the long axis, in radians from the horizontal, clockwise on the screen."""

    @property
    def perimeter(self) -> float:
        """Ramanujan's second approximation."""
        h = 3 * ((self.major - self.minor) / (self.major + self.minor)) ** 2
        return float(np.pi * (self.major + self.minor) * (1 + h / (10 + np.sqrt(4 - h))))

    def radii_towards(self, points: Polygon) -> Floats:
        """How far the ellipse reaches from its centre in the direction of each point."""
        turn = np.angle(points - self.centre) - self.angle
        return 1 / np.hypot(np.cos(turn) / self.major, np.sin(turn) / self.minor)


def trace_outline(mask: Mask) -> Polygon:
    """The outer edge of the mask's largest 8-connected piece, in even steps of about a pixel.

    Counting border pixels makes a slanted edge up to 41 % too long or 29 % too short, which
    would drown the irregularity that shape features look for. This outline measures a disc's
    perimeter to within 1 %.
    """
    if not mask.any():
        raise ValueError("mask is empty: it has no outline")
    frame = framed(mask, 1)
    starts = np.flatnonzero(frame.ravel()[1:] > frame.ravel()[:-1]) + 1
    steps = _longest_way_round(frame.ravel(), frame.shape[1], starts)
    rows, columns = np.divmod(steps, frame.shape[1])
    inside, outside = (columns - 1 + 1j * (rows - 1)).T
    edge = (inside + outside) / 2

    deviation = min(SMOOTHING, len(edge) / 24)  # or a few pixels would shrink to a point
    reach = int(np.ceil(3 * deviation))
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    wrapped = np.concatenate([edge[-reach:], edge, edge[: reach + 1]])
    closed = np.convolve(wrapped, weights / weights.sum(), "valid")

    along = np.concatenate([[0], np.abs(np.diff(closed)).cumsum()])
    count = max(round(along[-1]), 8)
    return np.interp(np.arange(count) * (along[-1] / count), along, closed)


@njit(cache=True)
def _longest_way_round(pixels: Mask, width: int, starts: Integers) -> Integers:
    """Walk every border, and return the (inside, outside) pixel pairs of the one round most area.

    `starts` are the pixels with background on their left. A hole's area comes out negative.
    """
    moves = (-width, 1, width, -1)
    seen = np.zeros(pixels.size, np.bool_)
    largest, chosen, length = 0, 0, 0
    steps = np.empty((0, 2), np.intp)
    for attempt in range(len(starts) + 1):
        recording = attempt == len(starts)  # the winner is walked once more
        start = chosen if recording else starts[attempt]
        if recording:
            steps = np.empty((length, 2), np.intp)
        elif seen[start]:
            continue
        at, heading, area, count = start, 0, 0, 0
        while count == 0 or at != start or heading != 0:
            ahead, left = moves[heading], moves[(heading + 3) % 4]
            if recording:
                steps[count, 0], steps[count, 1] = at, at + left
            count += 1
            if heading == 0:
                seen[at] = True
                area -= at % width
            elif heading == 2:
                area += at % width + 1
            if pixels[at + ahead + left]:
                at, heading = at + ahead + left, (heading + 3) % 4
            elif pixels[at + ahead]:
                at += ahead
            else:
                heading = (heading + 1) % 4
        if area > largest:
            largest, chosen, length = area, start, count
    return steps


def following(polygon: Polygon) -> Polygon:
    """Each vertex's successor."""
    return np.concatenate([polygon[1:], polygon[:1]])


def perimeter(polygon: Polygon) -> float:
    return float(np.abs(following(polygon) - polygon).sum())


def area(polygon: Polygon) -> float:
    return float((polygon.conj() * following(polygon)).imag.sum() / 2)


def equivalent_ellipse(polygon: Polygon) -> Ellipse:
    """The ellipse with the polygon's centroid and second moments, by Green's theorem."""
    origin = polygon.mean()
    a = polygon - origin
    b = following(a)
    shares = (a.conj() * b).imag  # of the area, for each triangle (origin, a, b)
    shares /= shares.sum()
    centre = (shares * (a + b)).sum() / 3
    spread = (shares * (a * a.conj() + a * b.conj() + b * b.conj()).real).sum() / 6
    spread -= abs(centre) ** 2  # Sxx + Syy
    stretch = (shares * (a * a + a * b + b * b)).sum() / 6 - centre**2  # Sxx - Syy + 2i Sxy
    return Ellipse(
        centre=complex(origin + centre),
        major=float(np.sqrt(2 * (spread + abs(stretch)))),
        minor=float(np.sqrt(max(2 * (spread - abs(stretch)), 1e-6))),
        angle=float(np.angle(stretch) / 2),
    )


def convex_hull(polygon: Polygon) -> Integers:
    """Which vertices are corners of the convex hull, in the polygon's order."""
    corners = ConvexHull(np.column_stack([polygon.real, polygon.imag])).vertices
    return np.sort(corners).astype(np.intp)


def hull_depths(polygon: Polygon, corners: Integers) -> Floats:
    """How far each vertex lies below the edge of the convex hull that bridges it."""
    hull = polygon[corners]
    bridge = np.searchsorted(corners, np.arange(len(polygon)), side="right") - 1
    directions = np.sign(following(hull) - hull)
    return np.abs(((polygon - hull[bridge]) * directions[bridge].conj()).imag)


def peaks(heights: Floats, low: float, high: float) -> Integers:
    """The summits of a closed curve that exceed `high`, one between two descents below `low`."""
    valleys = heights < low
    stretch = valleys.cumsum() % max(np.count_nonzero(valleys), 1)  # the last joins the first
    tall = np.flatnonzero(heights > high)
    tallest_first = tall[np.argsort(-heights[tall], kind="stable")]
    return np.sort(tallest_first[np.unique(stretch[tallest_first], return_index=True)[1]])
