"""Grey levels relative to an image's own range, so that gain and bit depth do not matter."""

import numpy as np

from bench_methods.arrays import Image


def stretch(image: Image) -> Image:
    """From 0 at the darkest pixel to 1 at the brightest. A flat image becomes all 0."""
    stretched = np.subtract(image, image.min(), dtype=np.float32, order="C")
    stretched /= stretched.max() or 1
    return stretched
