"""Contrast-limited adaptive histogram equalisation."""

import numpy as np
from skimage.exposure import equalize_adapthist

from bench_methods.arrays import Image
from bench_methods.filters.contrast import stretch
from bench_methods.parameters import check_count, check_number


def clahe(image: Image, *, clip_limit: float = 0.01, tiles: int = 8) -> Image:
    """Equalise each of `tiles` x `tiles` regions, and blend between them.

    No grey level counts for more than the share `clip_limit` of a region, which bounds how much
    noise is amplified. A flat image is returned as it is.
    """
    check_number("clip_limit", clip_limit, 1e-4, 1)
    check_count("tiles", tiles)
    if image.min() == image.max():
        return image.astype(np.float32)
    region = [max(length // tiles, min(length, 8)) for length in image.shape]
    return equalize_adapthist(stretch(image), region, clip_limit).astype(np.float32, copy=False)
