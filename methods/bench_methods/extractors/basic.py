"""The eight features with which Li, Lü, Tan and Yan tell a mass from none in ultrasound."""

from bench_methods.arrays import Features, Image, Mask
from bench_methods.extractors.cooccurrence import averaged_cooccurrence
from bench_methods.extractors.grey_levels import quantise
from bench_methods.extractors.intensity import histogram_features, intensity_features
from bench_methods.extractors.regions import crop
from bench_methods.parameters import check_choice

# Each in the order in which the paper's sets of 2, 4, 6 and 8 take them up.
FIRST_ORDER = (
    "histogram_entropy_g256",
    "intensity_smoothness",
    "intensity_deviation",
    "intensity_mean",
)
SECOND_ORDER = ("inverse_difference_moment", "correlation", "energy", "contrast")


def basic(image: Image, mask: Mask, *, features: int | str = 8, levels: int = 64) -> Features:
    """Four first-order and four co-occurrence features, or one of the paper's subsets."""
    check_choice("features", features, (2, 4, 6, 8, "first_order"))
    image, mask = crop(image, mask)
    pixels = image[mask]
    first = intensity_features(pixels) | histogram_features(pixels, 256)
    first["intensity_smoothness"] = 1 - 1 / (1 + first["intensity_variance"])
    if features == "first_order":
        return {name: first[name] for name in FIRST_ORDER}
    half = int(features) // 2
    quantised = quantise(image, levels, mask)
    second = averaged_cooccurrence(quantised, levels, "mask", SECOND_ORDER[:half])
    return {name: first[name] for name in FIRST_ORDER[:half]} | second
