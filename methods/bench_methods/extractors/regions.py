"""Cut a region out of its image, and grow or shrink it."""

from math import isqrt

import numpy as np

from bench_methods.arrays import Image, Mask


def bounding_box(mask: Mask, margin: int = 0) -> tuple[slice, slice]:
    """The rows and columns that hold the mask, with as much of a margin as the image has."""
    rows = np.flatnonzero(mask.any(axis=1))
    if not rows.size:
        raise ValueError("mask is empty: there is no region to describe")
    columns = np.flatnonzero(mask[rows[0] : rows[-1] + 1].any(axis=0))
    return (
        slice(max(rows[0] - margin, 0), rows[-1] + 1 + margin),
        slice(max(columns[0] - margin, 0), columns[-1] + 1 + margin),
    )


def crop(image: Image, mask: Mask, margin: int = 0) -> tuple[Image, Mask]:
    """Contiguous copies of the image and the mask within the mask's bounding box."""
    if image.ndim != 2 or image.shape != mask.shape:
        raise ValueError(f"image {image.shape} and mask {mask.shape} must be 2-D and of one size")
    box = bounding_box(mask, margin)
    return np.array(image[box], np.float32, order="C"), np.array(mask[box], bool, order="C")


def framed(mask: Mask, width: int) -> Mask:
    """The mask inside an empty frame: `np.pad` without its overhead."""
    frame = np.zeros((mask.shape[0] + 2 * width, mask.shape[1] + 2 * width), bool)
    frame[width:-width, width:-width] = mask
    return frame


def dilate(mask: Mask, radius: int, *, square: bool = False) -> Mask:
    """Grow a mask by a disc or a square. Nothing lies beyond the image's edge.

    Each row of the footprint is a run, so a few shifts of the whole mask do the work. SciPy's
    `binary_dilation` gives the same result, at a cost that grows with the footprint's area.
    """
    frame = framed(mask, radius)
    widened = frame.ravel()
    grown = np.zeros_like(widened)
    reach = 0
    for rows in range(radius, -1, -1):
        while reach < (radius if square else isqrt(radius**2 - rows**2)):
            widened[1:-1] = widened[:-2] | widened[1:-1] | widened[2:]
            reach += 1
        shift = rows * frame.shape[1]
        grown[shift:] |= widened[: widened.size - shift]
        grown[: widened.size - shift] |= widened[shift:]
    return grown.reshape(frame.shape)[radius:-radius, radius:-radius]


def erode(mask: Mask, radius: int, *, square: bool = False) -> Mask:
    """Shrink a mask by a disc or a square. The image's edge does not wear it away."""
    return ~dilate(~mask, radius, square=square)
