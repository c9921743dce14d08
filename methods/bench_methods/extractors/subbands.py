"""Wavelet transforms of stacks of images, with PyWavelets' symmetric extension.

On a small patch, a call to PyWavelets costs far more than its arithmetic. Each transform is linear
and separable, so short axes are multiplied by its matrix instead, which PyWavelets builds once.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pywt

from bench_methods.arrays import Floats

Transform = Callable[[Floats, str], Floats]
"""Acts on the last axis, given a wavelet's name."""

LONGEST_MATRIX = 256

DETAILS = ("horizontal", "vertical", "diagonal", "all")


def detail_images(patch: Floats, wavelet: str, rows: slice, columns: slice) -> Floats:
    """Part of the patch, rebuilt from each of DETAILS of a one-level transform."""
    smooth_across = _along_rows(_approximation, patch, wavelet)[:, columns]
    across = np.stack([smooth_across, patch[:, columns] - smooth_across])
    smooth_down = _along_columns(_approximation, across, wavelet)[:, rows]
    horizontal, diagonal = across[:, rows] - smooth_down
    vertical = smooth_down[1]
    return np.stack([horizontal, vertical, diagonal, horizontal + vertical + diagonal])


def split(images: Floats, wavelet: str) -> Floats:
    """One level: a new axis of approximation, horizontal, vertical and diagonal details."""
    both = _along_columns(_halves, _along_rows(_halves, images, wavelet), wavelet)
    *stack, height, width = both.shape
    quarters = both.reshape(-1, 2, height // 2, 2, width // 2).transpose(0, 3, 1, 2, 4)
    return quarters.reshape(*stack, 4, height // 2, width // 2)


def _approximation(signals: Floats, wavelet: str) -> Floats:
    coarse, _ = pywt.dwt(signals, wavelet, "symmetric")
    return pywt.idwt(coarse, None, wavelet, "symmetric")[..., : signals.shape[-1]]


def _halves(signals: Floats, wavelet: str) -> Floats:
    return np.concatenate(pywt.dwt(signals, wavelet, "symmetric"), axis=-1)


def _along_rows(transform: Transform, images: Floats, wavelet: str) -> Floats:
    if images.shape[-1] > LONGEST_MATRIX:
        return transform(images, wavelet)
    return images @ _matrix(transform, images.shape[-1], wavelet)


def _along_columns(transform: Transform, images: Floats, wavelet: str) -> Floats:
    return _along_rows(transform, images.mT, wavelet).mT


@lru_cache(maxsize=64)
def _matrix(transform: Transform, length: int, wavelet: str) -> Floats:
    return np.ascontiguousarray(transform(np.eye(length), wavelet))
