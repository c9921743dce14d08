"""Where to cut patches from a mediolateral oblique film that is padded with black."""

import numpy as np
from numpy.typing import NDArray

from bench_datasets.imaging.images import Box

_BLOCK = 8
_FILM_EDGE = 8
"""Pixels at the side of a film that the scanner left dark."""
_TISSUE = 0.25
"""Darker than this is background, or the thin edge of the breast."""
_TOLERANCE = 0.02


def patch_around(film: NDArray[np.float32], centre: tuple[int, int], size: int) -> Box:
    """Moved inwards if need be: a strip of padding would give the patch away."""
    exposed = np.flatnonzero(film[centre[0]])
    first, last = (exposed[0], exposed[-1] + 1) if exposed.size else (0, film.shape[1])
    top = int(np.clip(centre[0] - size // 2, 0, film.shape[0] - size))
    left = int(np.clip(centre[1] - size // 2, first + _FILM_EDGE, last - _FILM_EDGE - size))
    return top, left, top + size, left + size


def tissue_patch(
    film: NDArray[np.float32], size: int, level: float, random: np.random.Generator
) -> Box | None:
    """A random patch from well inside the breast, among those whose mean is nearest to `level`."""
    from scipy import ndimage

    rows, columns = (side // _BLOCK for side in film.shape)
    blocks = film[: rows * _BLOCK, : columns * _BLOCK].reshape(rows, _BLOCK, columns, _BLOCK)
    coarse = blocks.sum(axis=1).sum(axis=2) / _BLOCK**2
    span = -(-size // _BLOCK)
    inside = ndimage.minimum_filter(_breast_tissue(coarse), span + 6, mode="constant")
    if not inside.any():
        return None
    distance = np.where(inside, np.abs(ndimage.uniform_filter(coarse, span) - level), np.inf)
    row, column = random.choice(np.argwhere(distance <= distance.min() + _TOLERANCE))
    top, left = int(row - span // 2) * _BLOCK, int(column - span // 2) * _BLOCK
    return top, left, top + size, left + size


def _breast_tissue(coarse: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Cautiously: without all that could be a label, pectoral muscle or a fold of the abdomen."""
    from scipy import ndimage

    pieces, _ = ndimage.label(ndimage.binary_opening(coarse > _TISSUE, iterations=2))
    if not pieces.any():
        return np.zeros(coarse.shape, bool)
    breast = pieces == 1 + np.bincount(pieces.ravel())[1:].argmax()

    rows, columns = np.mgrid[: coarse.shape[0], : coarse.shape[1]]
    left, right = columns[breast].min(), columns[breast].max()
    heights = breast.sum(axis=0)
    chest_is_left = heights[left : left + 5].sum() > heights[right - 4 : right + 1].sum()
    depth = (columns - left if chest_is_left else right - columns) / (right - left + 1)
    height = rows / coarse.shape[0]
    muscle = depth / 0.85 + height / 0.75 < 1
    return breast & ~muscle & (depth > 0.1) & (height > 0.2) & (height < 0.9)
