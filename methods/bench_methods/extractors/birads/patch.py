"""A lesion redrawn at a standard size and in ranks, which undoes the scanner's settings."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from bench_methods.arrays import Floats, Image, Mask
from bench_methods.extractors.birads.lesion import Lesion
from bench_methods.extractors.regions import framed
from bench_methods.resampling import resized

Vectors: TypeAlias = NDArray[np.complex128]
"""1 points to the right and 1j down."""

TINY = 1e-9
"""Added to a divisor that is 0 in a flat image."""

_LEVELS = 2**16
_TISSUE_WEIGHT = 3
"""An oval leaves a fifth of its box to tissue. Unweighted, a cyst's noise would fill the ranks."""


@dataclass(frozen=True)
class Patch:
    """A lesion's box and a margin around it. All lengths are in radii of the lesion."""

    echo: Floats
    """Each cell's rank among the box's grey levels, from 0 to 1; NaN beyond the image's edge."""
    inside: Mask
    cells: int
    """To a radius."""

    @classmethod
    def of(cls, image: Image, lesion: Lesion, *, cells: int, margin: float) -> Self:
        inside = lesion.redrawn(cells)
        start, stop = np.array([(side.start, side.stop) for side in lesion.box]).T
        zoom = (inside.shape / (stop - start))[:, None]
        wanted = round(margin * cells)
        room = np.column_stack([start, image.shape - stop])
        seen = np.minimum(room * zoom, wanted).astype(int)
        before, after = np.round(seen / zoom).astype(int).T
        window = image[tuple(map(slice, start - before, stop + after))]
        ranks = _ranks(window, image[lesion.box], lesion.mask)
        echo = resized(ranks, inside.shape + seen.sum(axis=1)).astype(np.float64)
        return cls(
            np.pad(echo, wanted - seen, constant_values=np.nan), np.pad(inside, wanted), cells
        )

    @cached_property
    def distance(self) -> Floats:
        """From the outline; negative inside."""
        inside = framed(self.inside, 1)
        signed = ndimage.distance_transform_edt(~inside) - ndimage.distance_transform_edt(inside)
        return self.blurred(signed[1:-1, 1:-1] / self.cells, 0.025)

    @cached_property
    def normal(self) -> Vectors:
        """The direction away from the lesion."""
        return np.sign(self.gradient(self.distance, 0.05))

    def band(self, near: float, far: float) -> Floats:
        """Weights of the cells between two distances. Soft edges keep a mean from jumping."""
        depth = np.minimum(self.distance - near, far - self.distance)
        return np.clip(0.5 + depth * self.cells / 2, 0, 1)

    def blurred(self, values: Floats, scale: float) -> Floats:
        return ndimage.gaussian_filter(values, scale * self.cells, mode="nearest", truncate=3)

    def gradient(self, values: Floats, scale: float) -> Vectors:
        down, right = np.gradient(self.blurred(values, scale), 1 / self.cells)
        return _vectors(right, down)

    def grain(self, scale: float, window: float) -> Vectors:
        """The structure tensor as a vector: -1 in flat layers, 1 in upright ones, 0 in disorder.

        Squaring a gradient doubles its angle, so the two flanks of a line add up and do not cancel.
        """
        slope = self.gradient(self.echo, scale)
        doubled = slope**2
        energy = self.blurred(np.abs(doubled), window) + TINY
        return _vectors(
            *(self.blurred(part, window) / energy for part in (doubled.real, doubled.imag))
        )


def mean(values: Floats, weights: Floats | Mask) -> float:
    """The weighted mean; NaN unless most of the weight lies within the image."""
    seen = np.isfinite(values)
    total = (weights * seen).sum()
    if total <= weights.sum() / 2:
        return np.nan
    return float((np.where(seen, values, 0) * weights).sum() / total)


def _vectors(right: ArrayLike, down: ArrayLike) -> Vectors:
    return np.add(right, np.multiply(1j, down))


def _ranks(window: Image, box: Image, lesion: Mask) -> Image:
    """The weighted share of `box` that is darker than each pixel of `window`; ties count half."""
    darkest, span = window.min(), np.ptp(window) or 1

    def levels(pixels: Image) -> NDArray[np.uint16]:
        return ((pixels - darkest) / span * (_LEVELS - 1)).astype(np.uint16)

    weights = np.where(lesion, 1, _TISSUE_WEIGHT)
    counts = np.bincount(levels(box).ravel(), weights.ravel(), _LEVELS)
    ranks = (counts.cumsum() - counts / 2) / weights.sum()
    return ranks.astype(np.float32).take(levels(window))
