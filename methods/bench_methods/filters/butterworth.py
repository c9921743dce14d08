"""Butterworth filters, with the image mirrored at its edges."""

import numpy as np
from scipy import fft

from bench_methods.arrays import Image
from bench_methods.parameters import check_count, check_number


def butterworth_low(image: Image, *, cutoff: float = 0.1, order: int = 2) -> Image:
    """Scale each frequency f, in cycles per pixel, by 1 / (1 + (f / cutoff)^(2 order))."""
    return np.clip(low_pass(image, cutoff, order), 0, 1)


def butterworth_high(image: Image, *, cutoff: float = 0.02, order: int = 2) -> Image:
    """What `butterworth_low` removes, around mid-grey so that dark detail is kept."""
    return np.clip(image - low_pass(image, cutoff, order) + 0.5, 0, 1)


def low_pass(image: Image, cutoff: float, order: int) -> Image:
    """The cosine transform is the Fourier transform of the mirrored image, without the padding."""
    check_number("cutoff", cutoff, 1e-4, 0.5)
    check_count("order", order)
    down, across = (np.arange(n, dtype=np.float32) / float(2 * n * cutoff) for n in image.shape)
    with np.errstate(over="ignore"):
        damping = 1 + (down[:, None] ** 2 + across**2) ** int(order)
    # Without its offset, a flat image is all zeros and gains no texture from rounding.
    darkest = image.min()
    return fft.idctn(fft.dctn(image - darkest) / damping, overwrite_x=True) + darkest
