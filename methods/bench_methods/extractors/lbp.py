"""The histogram of rotation-invariant uniform local binary patterns."""

import numpy as np

from bench_methods.arrays import Features, Image, Mask
from bench_methods.extractors.local_patterns import LARGEST_RADIUS, uniform_patterns
from bench_methods.extractors.regions import crop
from bench_methods.parameters import whole_number


def lbp(image: Image, mask: Mask, *, points: int = 8, radius: int = 1) -> Features:
    """The share of the mask's pixels with each of the `points + 2` codes."""
    image, mask = crop(image, mask, margin=whole_number("radius", radius, 1, LARGEST_RADIUS))
    codes = uniform_patterns(image, points, radius)[mask]
    names = [*(f"arc{ones}" for ones in range(points + 1)), "non_uniform"]
    return {
        f"lbp_{name}_p{points}_r{radius}": float(np.count_nonzero(codes == code) / codes.size)
        for code, name in enumerate(names)
    }
