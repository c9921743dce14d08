"""Co-occurrence statistics within a mask, averaged over the four directions."""

from collections.abc import Sequence

from bench_methods.arrays import Features, Image, Mask
from bench_methods.extractors.cooccurrence import averaged_cooccurrence
from bench_methods.extractors.grey_levels import quantise
from bench_methods.extractors.regions import crop
from bench_methods.parameters import whole_numbers


def glcm(
    image: Image, mask: Mask, *, levels: int = 64, distances: Sequence[int] = (1,)
) -> Features:
    """IBSI's 25 statistics ("2D, averaged") and the cells' deviation, at each distance."""
    image, mask = crop(image, mask)
    quantised = quantise(image, levels, mask)
    features: Features = {}
    for distance in whole_numbers("distances", distances, 1, 1000):
        features |= averaged_cooccurrence(quantised, levels, "mask", distance=distance)
    return features
