"""Twenty features of a cluster of microcalcifications, after Yang and Wu (2008, section 2.2)."""

import numpy as np
from scipy import fft, ndimage
from scipy.spatial import KDTree

from bench_methods.arrays import Features, Floats, Image, Integers, Mask
from bench_methods.extractors.cooccurrence import averaged_cooccurrence
from bench_methods.extractors.grey_levels import entropy, quantise
from bench_methods.extractors.regions import crop
from bench_methods.extractors.units import length_unit

BLOCK = 8
STATISTICS = (
    "energy",
    "contrast",
    "correlation",
    "joint_variance",
    "inverse_difference_moment",
    "sum_average",
    "joint_entropy",
    "difference_entropy",
)


def calcification(
    image: Image, mask: Mask, pixel_size: float | None = None, *, levels: int = 64
) -> Features:
    """Describe the mask's 8-connected spots, and the texture of their box with a block's margin."""
    image, mask = crop(image, mask, margin=BLOCK)
    return {
        **_spots(mask, *length_unit(pixel_size)),
        **averaged_cooccurrence(quantise(image, levels), levels, "cluster", STATISTICS),
        **_spectrum(image),
    }


def _spots(mask: Mask, pixel: float, unit: str) -> Features:
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    areas, centres, spreads = _moments(labels, count)
    minor, major = 2 * np.sqrt(np.linalg.eigvalsh(spreads)).T
    elongation, irregularity = major / minor, np.pi * major * minor / areas
    nearest = KDTree(centres).query(centres, k=2)[0][:, 1] if count > 1 else np.zeros(1)
    cluster = np.cov(centres.T, aweights=areas, bias=True) + np.average(spreads, 0, areas)
    features = {
        "spot_count": count,
        f"spot_area_mean_{unit}2": areas.mean() * pixel**2,
        "spot_area_variation": areas.std() / areas.mean(),
        "spot_elongation_mean": elongation.mean(),
        "spot_elongation_deviation": elongation.std(),
        "spot_irregularity_mean": irregularity.mean(),
        "spot_irregularity_deviation": irregularity.std(),
        f"spot_spacing_{unit}": nearest.mean() * pixel,
        f"cluster_radius_{unit}": np.sqrt(np.trace(cluster)) * pixel,
        "cluster_coverage": areas.sum() / (4 * np.pi * np.sqrt(np.linalg.det(cluster))),
    }
    return {name: float(value) for name, value in features.items()}


def _moments(labels: Integers, count: int) -> tuple[Floats, Floats, Floats]:
    """Each spot's area, centroid and covariance matrix.

    A pixel counts as a square, not a point, so that a spot of one pixel has a shape too.
    """
    sums = np.zeros((6, count + 1))
    for top in range(0, len(labels), 256):  # in bands, to bound the memory on a whole film
        band = labels[top : top + 256]
        rows, x = np.nonzero(band)
        spot, y = band[rows, x], rows + top
        for total, term in zip(sums, (None, y, x, y * y, x * y, x * x), strict=True):
            total += np.bincount(spot, term, count + 1)
    areas = sums[0, 1:]
    means = sums[:, 1:].T / areas[:, None]
    centres, products = means[:, 1:3], means[:, [[3, 4], [4, 5]]]
    return areas, centres, products - centres[:, :, None] * centres[:, None] + np.eye(2) / 12


def _spectrum(image: Image) -> Features:
    """Means over whole blocks of the sum, and of the entropy, of the DCT's AC magnitudes."""
    height, width = min(BLOCK, image.shape[0]), min(BLOCK, image.shape[1])
    blocks = np.lib.stride_tricks.sliding_window_view(image, (height, width))[::height, ::width]
    spectra = fft.dctn(blocks - blocks[..., :1, :1], axes=(2, 3), norm="ortho", overwrite_x=True)
    magnitudes = np.abs(spectra, out=spectra).reshape(-1, height * width)[:, 1:].astype(float)
    activity = magnitudes.sum(axis=1, keepdims=True)
    magnitudes /= np.where(activity > 0, activity, 1)
    return {
        "dct_block_activity": float(activity.mean()),
        "dct_spectral_entropy": float(entropy(magnitudes).mean()),
    }
