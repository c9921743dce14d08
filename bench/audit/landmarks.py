"""Blobs that survive a shift, a crop or a change of scale, and what surrounds each.

They are the extrema of differences of Gaussians (Lowe, Int J Comput Vis 60:91, 2004).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from bench.audit.thumbnails import Thumbnail, resized, shrunk
from bench_methods.arrays import Floats, Image, Integers, Mask

_SIDE = 96
_MOST = 96
_MOST_BEARINGS = 40
_STEP = 2 ** (1 / 3)
_SIGMAS = 0.9 * _STEP ** np.arange(9)
_SPACING = 1.4
"""Between the samples around a landmark, in units of its size."""
_GRID = np.tensordot([1j, 1], np.mgrid[-3.5:4, -3.5:4], 1).ravel()
"""A point is the complex number column + i row."""
_CENTRED = np.exp(-(np.abs(_GRID) ** 2) / 8)


def _cosines() -> NDArray[np.float32]:
    """The 32 slowest waves on 8 x 8 samples, weighted up as images hold less of the faster."""
    waves = fft.idctn(np.eye(64).reshape(64, 8, 8), axes=(1, 2), norm="ortho").reshape(64, 64)
    frequency = np.hypot(*np.indices((8, 8))).ravel()
    slowest = np.argsort(frequency, kind="stable")[1:33]
    return (waves[slowest].T * frequency[slowest] ** 1.5).astype(np.float32)


_COSINES = _cosines()


@dataclass(frozen=True)
class Bearings:
    """The first landmarks again, in a form that neither a rotation nor a mirror changes."""

    axes: NDArray[np.complex64]
    """Each points towards its landmark's brighter side, and is as long as that is large."""
    left_handed: NDArray[np.bool_]
    looks: NDArray[np.float16]
    """Seen along the axis, and in a mirror if left-handed."""


@dataclass(frozen=True)
class Landmarks:
    """The first stands for the whole image, so that even a tiny or smooth one has a landmark."""

    places: NDArray[np.float32]
    """Row, column and size in the thumbnail's pixels, from its top left corner."""
    looks: NDArray[np.float16]
    """Unit vectors that ignore brightness and contrast."""
    bearings: Bearings


def landmarks(thumbnail: Thumbnail) -> Landmarks:
    shape = np.array(thumbnail.levels.shape)
    image = resized(thumbnail.levels, shrunk(thumbnail.levels.shape, _SIDE))
    blurred = np.stack([ndimage.gaussian_filter(image, sigma, truncate=3) for sigma in _SIGMAS])
    blobs = np.diff(blurred, axis=0)
    peaks = _strongest(np.abs(blobs), resized(thumbnail.tissue, image.shape) > 0.5)
    level, row, column = peaks + _offsets(blobs, peaks)
    size = _SIGMAS[0] * _STEP**level
    overview = resized(image, (8, 8))

    def samples(directions: NDArray[Any]) -> Floats:
        """Around as many landmarks as there are directions, on a grid that points along each."""
        grids, own = directions[:, None] * _GRID, np.s_[: len(directions) - 1, None]
        whole, parts = 3.5 + 3.5j + grids[:1], _SPACING * size[own] * grids[1:]
        points = np.broadcast_arrays(
            level[own] - 1, row[own] + parts.imag, column[own] + parts.real
        )
        return np.vstack([_read(overview, [whole.imag, whole.real]), _read(blurred, points)])

    zoom = shape / image.shape
    places = np.column_stack([(np.transpose([row, column]) + 0.5) * zoom, size * zoom.mean()])
    places = np.vstack([[*shape / 2, np.sqrt(shape.prod()) / 8], places]).astype(np.float32)
    upright = samples(np.ones(len(places)))
    directions = np.exp(1j * np.angle(upright[:_MOST_BEARINGS] @ (_CENTRED * _GRID)))
    return Landmarks(places, _looks(upright), _bearings(samples(directions), directions, places))


def _read(image: Image, points: Sequence[Floats]) -> Floats:
    return ndimage.map_coordinates(image, points, order=1, mode="nearest")


def _looks(samples: Floats) -> NDArray[np.float16]:
    looks = samples @ _COSINES
    return (looks / (np.linalg.norm(looks, axis=1, keepdims=True) + 1e-6)).astype(np.float16)


def _bearings(samples: Floats, directions: NDArray[Any], places: NDArray[np.float32]) -> Bearings:
    left_handed = samples @ (_CENTRED * _GRID.real * _GRID.imag) < 0
    mirrored = samples.reshape(-1, 8, 8)[:, ::-1].reshape(-1, 64)
    looks = _looks(np.where(left_handed[:, None], mirrored, samples))
    axes = directions * places[: len(directions), 2]
    return Bearings(axes.astype(np.complex64), left_handed, looks)


def _strongest(blobs: Image, tissue: Mask) -> Integers:
    """The peaks that lie on tissue and clear of the border. Large ones are rare, so count more."""
    peaks = _peaks(blobs)
    level, row, column = peaks
    size = _SIGMAS[level]
    margin = np.min([row, column, len(tissue) - 1 - row, tissue.shape[1] - 1 - column], axis=0)
    strength = blobs[level, row, column] * size * tissue[row, column] * (margin > 3 * size)
    count = min(_MOST, int(np.count_nonzero(strength)))
    return peaks[:, np.argsort(-strength, kind="stable")[:count]]


def _peaks(stack: Image) -> Integers:
    """Level, row and column of each inner value that none of its 26 neighbours exceeds."""
    top = np.maximum(np.maximum(stack[:-2], stack[1:-1]), stack[2:])
    top = np.maximum(np.maximum(top[:, :-2], top[:, 1:-1]), top[:, 2:])
    top = np.maximum(np.maximum(top[..., :-2], top[..., 1:-1]), top[..., 2:])
    found = np.flatnonzero((stack[1:-1, 1:-1, 1:-1] == top) & (top > 0.05))
    return np.array(np.unravel_index(found, top.shape)) + 1


def _offsets(stack: Image, peaks: Integers) -> Floats:
    """How far each peak lies from its grid point, by a parabola along each axis."""
    steps = np.eye(3, dtype=int)[:, :, None]
    before, at, after = (stack[tuple(peaks[:, None] + k * steps)] for k in (-1, 0, 1))
    bend = before - 2 * at + after
    return (before - after) / (2 * np.where(bend == 0, np.inf, bend))
