"""Wavelet transforms of stacks of images, with PyWavelets' symmetric extension.

On a small patch, a call to PyWavelets costs far more than its arithmetic. Each transform is linear
and separable, so short axes are multiplied by its matrix instead, which PyWavelets builds once.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pywt

from bench_methods.arrays import Floats

Transform = Callable[..., Floats]
"""Takes signals along the last axis, and then its settings."""

LONGEST_MATRIX = 256

DETAILS = ("horizontal", "vertical", "diagonal", "all")


def detail_images(patch: Floats, wavelet: str, depth: int, rows: slice, columns: slice) -> Floats:
    """Part of the patch, rebuilt from each of DETAILS of a transform to `depth` levels.

    A level's horizontal detail is what its smoothing down the columns takes from an image that it
    has already smoothed along the rows, and its vertical detail is the reverse.
    """

    def smoothed_down(image: Floats, levels: int) -> Floats:
        return _along_columns(_approximation, image, wavelet, levels)[rows]

    across, smooth = patch[:, columns], patch[rows, columns]
    horizontal, vertical, diagonal, everything = details = np.zeros((4, *smooth.shape))
    for level in range(1, depth + 1):
        vertical += smoothed_down(across, level)
        across = _along_rows(_approximation, patch, wavelet, level)[:, columns].copy()
        smooth = smoothed_down(across, level)
        vertical -= smooth
        horizontal += smoothed_down(across, level - 1) - smooth
    everything += patch[rows, columns] - smooth
    diagonal += everything - horizontal - vertical
    return details


def split(images: Floats, wavelet: str) -> Floats:
    """One level: a new axis of approximation, horizontal, vertical and diagonal details."""
    both = _along_columns(_halves, _along_rows(_halves, images, wavelet), wavelet)
    *stack, height, width = both.shape
    quarters = both.reshape(-1, 2, height // 2, 2, width // 2).transpose(0, 3, 1, 2, 4)
    return quarters.reshape(*stack, 4, height // 2, width // 2)


def _approximation(signals: Floats, wavelet: str, levels: int) -> Floats:
    if not levels:
        return signals
    coarse = _approximation(pywt.dwt(signals, wavelet, "symmetric")[0], wavelet, levels - 1)
    return pywt.idwt(coarse, None, wavelet, "symmetric")[..., : signals.shape[-1]]


def _halves(signals: Floats, wavelet: str) -> Floats:
    return np.concatenate(pywt.dwt(signals, wavelet, "symmetric"), axis=-1)


def _along_rows(transform: Transform, images: Floats, *settings: str | int) -> Floats:
    if images.shape[-1] > LONGEST_MATRIX:
        return transform(images, *settings)
    return images @ _matrix(transform, images.shape[-1], *settings)


def _along_columns(transform: Transform, images: Floats, *settings: str | int) -> Floats:
    return _along_rows(transform, images.mT, *settings).mT


@lru_cache(maxsize=64)
def _matrix(transform: Transform, length: int, *settings: str | int) -> Floats:
    return np.ascontiguousarray(transform(np.eye(length), *settings))
