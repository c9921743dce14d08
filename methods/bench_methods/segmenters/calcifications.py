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
    tissue = (
        breast(image, muscle="keep") if _shows_background(image) else np.ones(image.shape, bool)
    )
    detail = stretch(image)
    detail -= low_pass(detail, min(cutoff * pixel, 0.5), order=2)
    contrast = _local_contrast(detail, tissue, round(_NEIGHBOURHOOD_MM / pixel) | 1)
    closed = erode(dilate(contrast > threshold, 1), 1) & tissue
    spots, _ = ndimage.label(closed, np.ones((3, 3)))
    mask = closed & (np.bincount(spots.ravel()) >= min_pixels)[spots]
    if not mask.any():
        mask.flat[contrast.argmax()] = True
    return mask


def _shows_background(image: Image) -> bool:
    dark, bright = np.quantile(image, [0.05, 0.95])
    return dark < 0.25 * bright


def _local_contrast(detail: Image, tissue: Mask, width: int) -> Image:
    """The detail in units of its standard deviation nearby, and -inf outside the tissue."""
    size = np.abs(detail)
    # Capped, or a bright cluster would raise its own threshold.
    np.minimum(size, 4 * np.median(size[tissue]), out=size)
    covered = ndimage.uniform_filter(tissue.astype(np.float32), width)
    mean_size = ndimage.uniform_filter(size * tissue, width) / np.maximum(covered, 1e-6)
    deviation = np.maximum((np.pi / 2) ** 0.5 * mean_size, 1e-3)
    return np.where(tissue, detail / deviation, -np.inf)
