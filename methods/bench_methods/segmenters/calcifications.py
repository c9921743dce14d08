"""Microcalcifications: small spots brighter than the tissue around them (Yang and Wu 2008, 2.1)."""

import numpy as np
from scipy import ndimage

from bench_methods.arrays import Image, Mask
from bench_methods.extractors.regions import dilate, erode
from bench_methods.filters.butterworth import low_pass
from bench_methods.filters.contrast import stretch
from bench_methods.parameters import check_count, check_number
from bench_methods.segmenters.breast import breast

_ASSUMED_PIXEL_MM = 0.2
_NEIGHBOURHOOD_MM = 13
_LONGEST_MM = 10
_EDGE_MM = 2


def calcifications(
    image: Image,
    pixel_size: float | None = None,
    *,
    cutoff: float = 0.5,
    threshold: float = 3.5,
    min_pixels: int = 2,
) -> Mask:
    """Mark the spots of a patch, or those within the breast of a whole film.

    A Butterworth high-pass at `cutoff` cycles per millimetre leaves the fine detail. A spot stands
    `threshold` local standard deviations above it, over at least `min_pixels`. Where nothing
    passes, the one strongest pixel is marked, since features need a region.
    """
    check_number("cutoff", cutoff, 0.01, 10)
    check_number("threshold", threshold)
    check_count("min_pixels", min_pixels)
    pixel = pixel_size or _ASSUMED_PIXEL_MM
    tissue = _tissue(image, pixel)
    detail = stretch(image)
    detail -= low_pass(detail, min(cutoff * pixel, 0.5), order=2)
    contrast = _local_contrast(detail, tissue, round(_NEIGHBOURHOOD_MM / pixel) | 1)
    closed = erode(dilate(contrast > threshold, 1), 1) & tissue
    mask = _spots(closed, min_pixels, _LONGEST_MM / pixel)
    if not mask.any():
        mask.flat[contrast.argmax()] = True
    return mask


def _tissue(image: Image, pixel: float) -> Mask:
    """All of a patch; of an image with a dark background, the breast clear of the film's edges."""
    dark, bright = np.quantile(image, [0.05, 0.95])
    if dark < 0.25 * bright:
        width = 2 * round(_EDGE_MM / pixel) + 1
        inner = ndimage.minimum_filter(breast(image, muscle="keep"), width, mode="constant")
        if inner.any():
            return inner
    return np.ones(image.shape, np.bool_)


def _spots(marked: Mask, min_pixels: int, longest: float) -> Mask:
    """Drop the pieces that are small enough to be noise, or long enough to be a scratch."""
    pieces, _ = ndimage.label(marked, np.ones((3, 3)))
    lengths = [max(s.stop - s.start for s in box) for box in ndimage.find_objects(pieces)]
    kept = (np.bincount(pieces.ravel())[1:] >= min_pixels) & np.less_equal(lengths, longest)
    return np.append(False, kept)[pieces]


def _local_contrast(detail: Image, tissue: Mask, width: int) -> Image:
    """The detail in units of its standard deviation nearby, and -inf outside the tissue."""
    size = np.abs(detail)
    # Capped, or a bright cluster would raise its own threshold.
    np.minimum(size, 4 * np.median(size[tissue]), out=size)
    covered = ndimage.uniform_filter(tissue.astype(np.float32), width)
    mean_size = ndimage.uniform_filter(size * tissue, width) / np.maximum(covered, 1e-6)
    deviation = np.maximum((np.pi / 2) ** 0.5 * mean_size, 1e-3)
    return np.where(tissue, detail / deviation, -np.inf)
