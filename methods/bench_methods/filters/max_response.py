"""The maximum response of a bank of 38 filters (Li, Lü, Tan and Yan, section 1.1)."""

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from bench_methods.arrays import Floats, Image

_REACH = 24
_TILE_SIDES = (128, 160, 200, 256, 300, 360)
"""Quick to transform, small enough for the processor's cache, and few enough to keep spectra of."""


def max_response(image: Image) -> Image:
    """The Gaussian's response plus the largest response of the other 37 filters.

    The others sum to zero, so alone they would give a dark map of edges. An edge filter counts
    by its magnitude, as turning it half-way round only changes its sign. The image is mirrored
    at its borders.
    """
    height, width = image.shape
    side = min(_TILE_SIDES, key=lambda side: _pixels_transformed(image.shape, side))
    step = side - 2 * _REACH
    # Without its offset, a flat image is all zeros and gains no texture from rounding.
    darkest = image.min()
    padded = np.pad((image - darkest).astype(np.float32), _REACH, mode="symmetric")
    result = np.empty(image.shape, np.float32)
    for top, left in product(range(0, height, step), range(0, width, step)):
        tile = padded[top : top + side, left : left + side]
        result[top : top + step, left : left + step] = _filter_tile(tile, side)
    result += darkest
    return np.clip(result, 0, 1, out=result)


def filter_bank() -> Floats:
    """38 filters of 49 x 49: a Gaussian, its Laplacian, 18 bars and 18 edges.

    The first two have σ = 10. Bars and edges are the second and first derivatives across a
    Gaussian of σ = 1, 2 or 4 that is three times as long, every 30°. Bright spots and bars
    respond positively, and the magnitudes of each filter's weights sum to 1.
    """
    rows, columns = np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1]
    spread = (rows**2 + columns**2) / 10**2
    gaussian = np.exp(-spread / 2)
    bars, edges = [], []
    for sigma, angle in product((1, 2, 4), np.radians(range(0, 180, 30))):
        along = (columns * np.cos(angle) - rows * np.sin(angle)) / (3 * sigma)
        across = (columns * np.sin(angle) + rows * np.cos(angle)) / sigma
        envelope = np.exp(-(along**2 + across**2) / 2)
        bars.append((1 - across**2) * envelope)
        edges.append(across * envelope)
    bank = np.array([gaussian, (2 - spread) * gaussian, *bars, *edges])
    bank[1:] -= bank[1:].mean(axis=(1, 2), keepdims=True)
    return bank / np.abs(bank).sum(axis=(1, 2), keepdims=True)


def _pixels_transformed(shape: tuple[int, ...], side: int) -> int:
    return int(np.ceil(np.divide(shape, side - 2 * _REACH)).prod()) * side**2


@cache
def _spectra(side: int) -> NDArray[np.complex64]:
    return fft.rfft2(filter_bank().astype(np.float32), (side, side))


def _filter_tile(tile: Image, side: int) -> Image:
    """The result wherever the filters lie wholly inside the tile."""
    spectrum = fft.rfft2(tile, (side, side))
    rows, columns = (slice(2 * _REACH, length) for length in tile.shape)

    def respond(transfer: NDArray[np.complex64]) -> Image:
        # One axis at a time, to skip the rows that are not needed.
        half_way = fft.ifft(spectrum * transfer, axis=0, overwrite_x=True)
        return fft.irfft(half_way[rows], side)

    (gaussian, laplacian), bars, edges = np.split(_spectra(side), [2, 20])
    largest = respond(laplacian)
    for bar, edge in zip(bars, edges, strict=True):
        np.maximum(largest, respond(bar), out=largest)
        np.maximum(largest, np.abs(respond(edge)), out=largest)
    return (respond(gaussian) + largest)[:, columns]
