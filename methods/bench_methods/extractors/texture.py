"""The 502 texture features of Muñoz Meza (MSc thesis, CINVESTAV 2014, Table 4.2)."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from bench_methods.arrays import Features, Image, Mask
from bench_methods.extractors.autocorrelation import autocorrelations, shift_correlations
from bench_methods.extractors.complexity import complexity_features
from bench_methods.extractors.cooccurrence import (
    DIRECTIONS,
    cooccurrence_matrices,
    cooccurrence_statistics,
)
from bench_methods.extractors.gradients import radial_gradient
from bench_methods.extractors.grey_levels import Levels, quantise
from bench_methods.extractors.outline import trace_outline
from bench_methods.extractors.regions import bounding_box, crop
from bench_methods.parameters import whole_numbers

STATISTICS = (
    "autocorrelation",
    "contrast",
    "correlation",
    "correlation_ii",
    "cluster_prominence",
    "cluster_shade",
    "dissimilarity",
    "energy",
    "joint_entropy",
    "inverse_difference",
    "inverse_difference_moment",
    "joint_maximum",
    "joint_variance",
    "sum_average",
    "sum_entropy",
    "sum_variance",
    "difference_variance",
    "difference_entropy",
    "information_correlation_1",
    "information_correlation_2",
    "inverse_difference_normalised",
    "cell_deviation",
)
"""Table 3.2."""

SHIFTS = [(down, right) for down in range(5) for right in range(5)][1:]


def texture(
    image: Image, mask: Mask, *, levels: int = 64, distances: Sequence[int] = (1, 2, 3, 4, 5)
) -> Features:
    """Describe the texture of a lesion's bounding box, and the gradient across its outline."""
    distances = whole_numbers("distances", distances, 1, 1000)
    image, mask = crop(image, mask, margin=3)  # for the gradient's window
    box = image[bounding_box(mask)]
    quantised = quantise(box, levels)
    return {
        **_cooccurrence(quantised, levels, tuple(distances)),
        **_autocorrelation(box),
        **_quadrants(box),
        **complexity_features(quantised, levels, "box"),
        "radial_gradient": radial_gradient(image, trace_outline(mask)),
    }


def _cooccurrence(quantised: Levels, levels: int, distances: tuple[int, ...]) -> Features:
    statistics = cooccurrence_statistics(cooccurrence_matrices(quantised, levels, distances))
    statistics["correlation_ii"] = statistics["correlation"]  # the table's two are one number
    values = np.ravel([statistics[name] for name in STATISTICS]).tolist()
    return dict(zip(_cooccurrence_names(distances), values, strict=True))


@cache
def _cooccurrence_names(distances: tuple[int, ...]) -> list[str]:
    return [f"glcm_{name}_d{d}_a{a}" for name in STATISTICS for d in distances for a in DIRECTIONS]


def _autocorrelation(box: Image) -> Features:
    covariances, correlations = autocorrelations(box, SHIFTS)
    return {
        f"{kind}_r{down}_c{right}": value
        for kind, values in (("autocovariance", covariances), ("autocorrelation", correlations))
        for (down, right), value in zip(SHIFTS, values.tolist(), strict=True)
    }


def _quadrants(box: Image) -> Features:
    """Block variation of local correlation (Eq. 3.34) and BDIP (Eq. 3.33) per pixel.

    The quadrants are of one size, so they share the middle row or column of an odd box.
    """
    height, width = (box.shape[0] + 1) // 2, (box.shape[1] + 1) // 2
    blocks = {
        "top_left": box[:height, :width],
        "top_right": box[:height, -width:],
        "bottom_left": box[-height:, :width],
        "bottom_right": box[-height:, -width:],
    }
    features = {}
    for name, block in blocks.items():
        correlations = shift_correlations(block, list(DIRECTIONS.values()))
        features[f"bvlc_{name}"] = float(correlations.max() - correlations.min())
    for name, block in blocks.items():
        brightest = float(block.max())
        features[f"bdip_{name}"] = (
            1 - float(block.mean(dtype=float)) / brightest if brightest else 0.0
        )
    return features
