"""The skeleton of an outline: the centres of the circles that touch it from inside, twice."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from bench_methods.arrays import Floats, Integers
from bench_methods.extractors.outline import Polygon, perimeter

PRUNING = 3.0
"""A branch counts where the way round the outline beats the way across by this many pixels."""

MOST_POINTS = 512
"""Longer outlines are thinned, as the triangulation can take quadratic time."""


@dataclass(frozen=True)
class Skeleton:
    branches: Polygon
    """Line segments, a row each: from, to."""
    end_points: int
    centre: complex
    """Of the largest inscribed circle."""
    radius: float

    @property
    def length(self) -> float:
        return float(np.abs(self.branches[:, 0] - self.branches[:, 1]).sum())


def skeleton(outline: Polygon) -> Skeleton:
    """The Voronoi skeleton, pruned by the chord residual (Ogniewicz and Kübler, 1995).

    The circumcentres of the outline's Delaunay triangles lie on the skeleton, and two are joined
    where their triangles share a side. Unlike thinning, this does not depend on how the shape
    lies on the pixel grid.
    """
    points = outline[:: -(-len(outline) // MOST_POINTS)]
    first, apex, last, parent = _triangulate(points.real.copy(), points.imag.copy()).T
    a, b = points[apex] - points[first], points[last] - points[first]
    twice_area = (a.conj() * b).imag
    spokes = 1j * (a * np.abs(b) ** 2 - b * np.abs(a) ** 2) / (2 * np.maximum(twice_area, 1e-12))
    # Where an outline pinches or crosses itself, a sliver's circle can be of any size.
    fits = 2 * np.abs(spokes) <= 1.5 * min(np.ptp(points.real), np.ptp(points.imag))
    centres = points[first] + np.where(fits, spokes, (a + b) / 3)
    radii = np.where(fits, np.abs(spokes), 0)

    way_round = np.minimum(last - first, len(points) - (last - first)) / len(points)
    kept = np.flatnonzero(way_round * perimeter(points) - np.abs(b) > PRUNING)
    joints = np.column_stack([kept, parent[kept]])
    return Skeleton(
        branches=centres[joints],
        end_points=int(np.count_nonzero(np.bincount(joints.ravel()) == 1)),
        centre=complex(centres[radii.argmax()]),
        radius=float(radii.max()),
    )


@njit(cache=True, error_model="numpy")
def _triangulate(x: Floats, y: Floats) -> Integers:
    """Rows of (first, apex, last, the triangle across the side first-last).

    The apex over a side is the vertex between its ends that sees it under the widest angle.
    """
    triangles = np.zeros((len(x) - 2, 4), np.intp)
    triangles[0, 2] = len(x) - 1
    count = 1
    for t in range(len(triangles)):
        first, last = triangles[t, 0], triangles[t, 2]
        apex, lowest = first + 1, np.inf
        for k in range(first + 1, last):
            ax, ay, bx, by = x[first] - x[k], y[first] - y[k], x[last] - x[k], y[last] - y[k]
            sine, cosine = bx * ay - ax * by, ax * bx + ay * by
            if sine > 1e-9 and cosine < lowest * sine:
                apex, lowest = k, cosine / sine
        triangles[t, 1] = apex
        for start, stop in ((first, apex), (apex, last)):
            if stop - start > 1:
                triangles[count, 0], triangles[count, 2], triangles[count, 3] = start, stop, t
                count += 1
    return triangles
