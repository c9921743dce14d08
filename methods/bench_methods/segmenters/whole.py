"""No segmentation."""

import numpy as np

from bench_methods.arrays import Image, Mask


def whole(image: Image) -> Mask:
    """Every pixel: for patches, and for cohorts in which only one class has a lesion."""
    return np.ones(image.shape, dtype=np.bool_)
