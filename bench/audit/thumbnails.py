"""The small copy of an image from which its near duplicates are found."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Picture
from scipy import ndimage

from bench_methods.arrays import Floats, Image, Mask

_SIDE = 160
"""A thumbnail has about this many pixels squared, or fewer if its image has."""


@dataclass(frozen=True)
class Thumbnail:
    levels: NDArray[np.uint8]
    """Grey levels, stretched over 0 to 255."""
    packed_tissue: NDArray[np.uint8]
    """Eight pixels to a byte, as thousands of thumbnails are held at once."""

    @property
    def tissue(self) -> Mask:
        """Where there is a picture, and no plain background with text or drawings on it."""
        return np.unpackbits(self.packed_tissue, axis=1, count=self.levels.shape[1]).view(bool)

    def turned(self, matrix: Floats) -> "Thumbnail":
        """With each point (x, y) multiplied by `matrix`, but with the area as it was."""
        matrix = matrix / np.sqrt(abs(np.linalg.det(matrix)))
        if np.allclose(matrix, matrix.round(), atol=0.02):
            matrix = matrix.round()  # Flips and right angles need no interpolation.
        before = np.array(self.levels.shape[::-1])
        after, back = np.ceil(np.abs(matrix) @ before), np.linalg.inv(matrix)
        affine = np.column_stack([back, (before - back @ after) / 2]).ravel().tolist()
        size = int(after[0]), int(after[1])
        levels, tissue = (
            np.asarray(
                Picture.fromarray(array).transform(size, Picture.Transform.AFFINE, affine, how)
            )
            for array, how in (
                (self.levels, Picture.Resampling.BICUBIC),
                (self.tissue, Picture.Resampling.NEAREST),
            )
        )
        return Thumbnail(levels, np.packbits(tissue, 1))


def thumbnail(image: Image) -> Thumbnail:
    shape = shrunk(image.shape, _SIDE)
    small = resized(image, shape)
    low, high = np.percentile(small[::2, ::2], [0.5, 99.5])
    levels = np.clip((small - low) / (high - low or 1), 0, 1)
    return Thumbnail(np.rint(255 * levels).astype(np.uint8), np.packbits(_tissue(image, shape), 1))


def shrunk(shape: tuple[int, ...], side: int) -> tuple[int, int]:
    """The same proportions with at most `side` squared pixels."""
    scale = min(1, side / np.sqrt(shape[0] * shape[1]))
    return max(1, round(shape[0] * scale)), max(1, round(shape[1] * scale))


def resized(image: NDArray[Any], shape: tuple[int, ...]) -> Image:
    picture, size = Picture.fromarray(np.asarray(image, np.float32)), (shape[1], shape[0])
    return np.asarray(picture.resize(size, Picture.Resampling.BILINEAR, reducing_gap=2))


def _tissue(image: Image, shape: tuple[int, int]) -> Mask:
    """Where few pixels are plain: far closer to their neighbours, or to black, than is usual there.

    What was measured varies everywhere. What was drawn is plain between its sharp edges, even
    after compression.
    """
    rows, columns = (
        np.linspace(0, full - 1, min(full, 2 * small), dtype=int)
        for full, small in zip(image.shape, shape, strict=True)
    )
    padded = np.pad(image[rows][:, columns], (0, 1), mode="reflect")
    sample, below, right = padded[:-1, :-1], padded[1:, :-1], padded[:-1, 1:]
    step = np.maximum(np.abs(sample - below), np.abs(sample - right))
    plain = np.minimum(step, sample - sample.min()) <= 0.3 * ndimage.uniform_filter(step, 15) + 1e-7
    return ndimage.uniform_filter(resized(plain, shape), 7) < 0.4
