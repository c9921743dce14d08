"""Blobs that survive a shift, a crop or a change of scale, and what surrounds each.

They are the extrema of differences of Gaussians (Lowe, Int J Comput Vis 60:91, 2004).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from bench.audit.thumbnails import Thumbnail, resized, shrunk
from bench_methods.arrays import Floats, Image, Integers, Mask

_SIDE = 96
_MOST = 96
_STEP = 2 ** (1 / 3)
_SIGMAS = 0.9 * _STEP ** np.arange(9)
_SPACING = 1.4
"""Between the samples around a landmark, in units of its size."""
_GRID = np.mgrid[-3.5:4, -3.5:4].reshape(2, 1, 64)


def _cosines() -> NDArray[np.float32]:
    """The 32 slowest waves on 8 x 8 samples, weighted up as images hold less of the faster."""
    waves = fft.idctn(np.eye(64).reshape(64, 8, 8), axes=(1, 2), norm="ortho").reshape(64, 64)
    frequency = np.hypot(*np.indices((8, 8))).ravel()
    slowest = np.argsort(frequency, kind="stable")[1:33]
    return (waves[slowest].T * frequency[slowest] ** 1.5).astype(np.float32)


_COSINES = _cosines()


@dataclass(frozen=True)
class Landmarks:
    """The first stands for the whole image, so that even a tiny or smooth one has a landmark."""

    places: NDArray[np.float32]
    """Row, column and size in the thumbnail's pixels, from its top left corner."""
    looks: NDArray[np.float16]
    """Unit vectors that ignore brightness and contrast."""


def landmarks(thumbnail: Thumbnail) -> Landmarks:
    shape = np.array(thumbnail.levels.shape)
    image = resized(thumbnail.levels, shrunk(thumbnail.levels.shape, _SIDE))
    blurred = np.stack([ndimage.gaussian_filter(image, sigma, truncate=3) for sigma in _SIGMAS])
    blobs = np.diff(blurred, axis=0)
    peaks = _strongest(np.abs(blobs), resized(thumbnail.tissue, image.shape) > 0.5)
    level, *centre = peaks + _offsets(blobs, peaks)
    size = _SIGMAS[0] * _STEP**level

    rows, columns = np.array(centre)[:, :, None] + _SPACING * size[:, None] * _GRID
    levels = np.broadcast_to(level[:, None] - 1, rows.shape)
    samples = ndimage.map_coordinates(blurred, [levels, rows, columns], order=1, mode="nearest")
    looks = np.vstack([resized(image, (8, 8)).ravel(), samples]) @ _COSINES
    looks /= np.linalg.norm(looks, axis=1, keepdims=True) + 1e-6

    zoom = shape / image.shape
    places = np.column_stack([(np.transpose(centre) + 0.5) * zoom, size * zoom.mean()])
    whole = [*shape / 2, np.sqrt(shape.prod()) / 8]
    return Landmarks(np.vstack([whole, places]).astype(np.float32), looks.astype(np.float16))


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
