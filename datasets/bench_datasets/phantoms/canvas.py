"""Random textures and soft shapes, from which the phantoms are drawn."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, special

Field: TypeAlias = NDArray[np.floating]
Shape: TypeAlias = tuple[int, int]


def coordinates(shape: Shape) -> tuple[Field, Field]:
    """Rows and columns that broadcast to `shape`."""
    return np.arange(shape[0], dtype=np.float32)[:, None], np.arange(shape[1], dtype=np.float32)


def grain(random: np.random.Generator, shape: Shape, sigma: float | tuple[float, float]) -> Field:
    """Gaussian noise of unit variance, correlated over `sigma` pixels."""
    white = random.standard_normal(shape, dtype=np.float32)
    smooth = ndimage.gaussian_filter(white, sigma, mode="wrap", truncate=3)
    return smooth / smooth.std()


def clouds(random: np.random.Generator, shape: Shape, size: tuple[float, float]) -> Field:
    """Noise of unit variance with patches of about `size` pixels; cheaper than a coarse `grain`."""
    down, across = (_bumps(length, step) for length, step in zip(shape, size, strict=True))
    heights = random.standard_normal((down.shape[1], across.shape[1]), dtype=np.float32)
    return down @ heights @ across.T


def _bumps(length: int, step: float) -> Field:
    offsets = np.arange(length)[:, None] / step - np.arange(-1, length / step + 1)
    weights = np.exp(-np.minimum(offsets**2, 20))
    return (weights / np.linalg.norm(weights, axis=1, keepdims=True)).astype(np.float32)


def soft(depth: Field, blur: float) -> Field:
    """From 0 well outside a shape to 1 well inside, given the signed depth in pixels."""
    return special.expit(depth / blur)


def eight_bit(image: Field) -> NDArray[np.float32]:
    return np.rint(np.clip(image, 0, 1) * 255).astype(np.float32) / np.float32(255)


def bounds(mask: NDArray[np.bool_]) -> tuple[int, int, int, int]:
    rows, columns = ndimage.find_objects(mask.view(np.uint8))[0]
    return rows.start, columns.start, rows.stop, columns.stop
