"""Whether two images, laid over each other, show the same tissue."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image as Picture
from scipy import fft, ndimage

from bench.audit.thumbnails import Thumbnail
from bench_methods.arrays import Floats, Image, Mask

_TILE = 16
_REACH = 8
_DISTANCE = np.abs(np.indices((2 * _REACH + 1,) * 2) - _REACH).max(axis=0)
_IN_PLACE, _OUT_OF_PLACE = _DISTANCE <= 2, _DISTANCE >= 6


@dataclass(frozen=True)
class Overlay:
    """The part that two thumbnails share, on the grid of the coarser."""

    a: Thumbnail
    b: Thumbnail
    scale: Floats
    shift: Floats

    def evidence(self, coarseness: int) -> float:
        """How surely the tissue is the same, judged in pixels `coarseness` times as wide."""
        start = np.maximum(0, -self.shift / self.scale)
        stop = np.minimum(self.a.levels.shape, (self.b.levels.shape - self.shift) / self.scale)
        height, width = (stop - start) * np.minimum(self.scale, 1) // coarseness
        if self.scale.min() <= 0 or min(height, width) < _TILE:
            return 0
        corners, size = np.array([start, stop]), (int(width), int(height))
        a, tissue_a = _window(self.a, corners, size)
        b, tissue_b = _window(self.b, self.scale * corners + self.shift, size)
        return _evidence(a, b, tissue_a & tissue_b)


def _window(thumbnail: Thumbnail, corners: Floats, size: tuple[int, int]) -> tuple[Image, Mask]:
    top, left, bottom, right = corners.clip(0, thumbnail.levels.shape).ravel()
    levels, tissue = (
        np.asarray(Picture.fromarray(array).resize(size, resampling, (left, top, right, bottom)))
        for array, resampling in (
            (thumbnail.levels.astype(np.float32), Picture.Resampling.BICUBIC),
            (thumbnail.tissue, Picture.Resampling.NEAREST),
        )
    )
    return levels, tissue


def _evidence(a: Image, b: Image, tissue: Mask) -> float:
    """The mean gain of about a hundred tiles at most, times the root of their number."""
    stride = max(_TILE // 2, round(np.sqrt(a.size) / 10))

    def tiles(image: NDArray[Any], margin: int = 0) -> NDArray[Any]:
        side = _TILE + 2 * margin
        return sliding_window_view(np.pad(image, margin), (side, side))[::stride, ::stride]

    usable = tiles(tissue).mean(axis=(2, 3)) > 0.7
    if not usable.any():
        return 0
    ours, theirs = tiles(_detail(a, tissue))[usable], tiles(_detail(b, tissue), _REACH)[usable]
    gains, weights = _gains(ours, theirs)
    # Small print can pass for tissue, but it surrounds the picture. So the middle must agree too.
    offsets = np.argwhere(usable) / np.subtract(usable.shape, 1).clip(1) - 0.5
    middle = np.argsort(np.hypot(*offsets.T), kind="stable")[: 1 + len(gains) // 5]
    overall = gains.sum() / weights.sum()
    central = gains[middle].sum() / weights[middle].sum()
    return float(min(overall, 2 * central) * np.sqrt(len(gains)))


def _gains(ours: Image, theirs: Image) -> tuple[Image, Image]:
    """Each tile's best covariance in place less that out of place, and the most that it could be.

    Skin lines, layers and outlines are alike in everyone, but they fit about as well when slid
    along themselves, and so gain nothing.
    """
    spectra = fft.rfft2(theirs) * fft.rfft2(ours, theirs.shape[1:]).conj()
    products = fft.irfft2(spectra)[:, : len(_DISTANCE), : len(_DISTANCE)]
    gains = products[:, _IN_PLACE].max(axis=1) - products[:, _OUT_OF_PLACE].max(axis=1)
    facing = theirs[:, _REACH:-_REACH, _REACH:-_REACH]
    return gains, np.linalg.norm(ours, axis=(1, 2)) * np.linalg.norm(facing, axis=(1, 2)) + 1e-6


def _detail(image: Image, tissue: Mask) -> Image:
    """The finest band of `image`, with strong edges damped to the level of the texture."""
    band = ndimage.gaussian_filter(image, 0.6)
    band -= ndimage.uniform_filter(band, 5)
    floor = 2 * np.median(band[tissue] ** 2) + 0.01
    return band * tissue / np.sqrt(ndimage.uniform_filter(band**2, 5) + floor)
