"""The 20 texture features of Alvarenga et al. (2007), as Muñoz Meza (2014, 5.6) lists them."""

from bench_methods.arrays import Features, Image, Mask
from bench_methods.extractors.complexity import complexity_features
from bench_methods.extractors.cooccurrence import averaged_cooccurrence
from bench_methods.extractors.grey_levels import quantise
from bench_methods.extractors.regions import crop

STATISTICS = ("contrast", "joint_entropy", "cell_deviation", "energy", "correlation")


def alvarenga(image: Image, mask: Mask, *, levels: int = 64) -> Features:
    """Five complexity and five co-occurrence features, of the lesion's box and of the lesion."""
    image, mask = crop(image, mask)
    features: Features = {}
    for region, within in (("box", None), ("mask", mask)):
        quantised = quantise(image, levels, within)
        features |= complexity_features(quantised, levels, region)
        features |= averaged_cooccurrence(quantised, levels, region, STATISTICS)
    return features
