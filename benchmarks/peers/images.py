"""The rows for filters and extractors."""

from functools import partial

import numpy as np

from bench_datasets.breast_usg import breast_usg
from bench_methods.arrays import Floats
from bench_methods.extractors.combined import combined
from bench_methods.extractors.cooccurrence import cooccurrence_matrices, cooccurrence_statistics
from bench_methods.extractors.grey_levels import quantise
from bench_methods.extractors.lbp import lbp
from bench_methods.extractors.local_patterns import uniform_patterns
from bench_methods.extractors.ltp import ltp
from bench_methods.extractors.run_length import (
    run_length,
    run_length_matrices,
    run_length_statistics,
)
from bench_methods.extractors.wavelet import subband_statistics, wavelet
from bench_methods.filters.max_response import filter_bank, max_response
from benchmarks.peers.clock import best
from benchmarks.peers.environments import CURRENT, LEGACY, PICTOLOGICS
from benchmarks.peers.rows import Row, Times, agree, require
from benchmarks.peers.workloads import breast_usg_folder, speckle

LEVELS, DISTANCES = 64, (1, 2, 3, 4, 5)

HARALICK = (
    *("energy", "contrast", "correlation", "joint_variance", "inverse_difference_moment"),
    *("sum_average", "sum_variance", "sum_entropy", "joint_entropy", "difference_variance"),
    *("difference_entropy", "information_correlation_1", "information_correlation_2"),
)
"""bench's names for mahotas's columns."""


def cooccurrence() -> Times:
    levels = quantise(speckle(200, 300), LEVELS)
    peer = CURRENT.call(
        "haralick.statistics", levels=(levels - 1).astype(np.uint8), distances=DISTANCES
    )
    seconds, statistics = best(
        lambda: cooccurrence_statistics(cooccurrence_matrices(levels, LEVELS, DISTANCES))
    )
    # mahotas counts levels from 0, and its angles turn clockwise.
    statistics["sum_average"] -= 2
    ours = np.stack([statistics[name] for name in HARALICK], axis=-1)[:, [0, 3, 2, 1]]
    return Times(seconds, peer["seconds"], agree("Its 13 statistics", ours, peer["values"], 1e-9))


def lesion_features() -> Times:
    cases = sorted(breast_usg(breast_usg_folder()).cases, key=lambda case: case.id)[::5]
    scans = [case.views[0].load() for case in cases]
    lesions = [(scan.image, scan.mask) for scan in scans if scan.mask is not None]
    arrays = {}
    for number, (image, mask) in enumerate(lesions):
        arrays[f"image{number}"], arrays[f"mask{number}"] = np.rint(255 * image), mask
    peer = LEGACY.call("radiomic.lesions", **arrays)
    seconds, features = best(lambda: [combined(*lesion) for lesion in lesions])
    require((len(features[0]), peer["count"]) == (524, 102), "there are 524 and 102 features")
    check = agree("areas", [lesion["area_px2"] for lesion in features], peer["areas"], 1e-9)
    return Times(
        seconds / len(lesions), peer["seconds"] / len(lesions), f"Different features; {check}"
    )


def averaged_runs() -> Times:
    """Both sides bin the image, which holds whole levels so that their bins cannot differ."""
    image = quantise(speckle(200, 300), LEVELS).astype(np.float32)
    peer = LEGACY.call("radiomic.run_lengths", image=image)
    seconds, features = best(partial(run_length, image, np.ones(image.shape, bool), levels=LEVELS))
    check = agree("16 statistics", list(features.values()), peer["values"], 1e-9)
    return Times(seconds, peer["seconds"], check)


def merged_runs() -> Times:
    """pictologics takes levels, and merges the directions before it describes them."""
    levels = quantise(speckle(200, 300), LEVELS)
    peer = PICTOLOGICS.call("merged_runs.statistics", levels=levels)

    def describe() -> dict[str, Floats]:
        matrices = run_length_matrices(levels, LEVELS)
        return run_length_statistics(matrices.sum(axis=0, keepdims=True, dtype=np.uint32))

    seconds, statistics = best(describe)
    ours = np.concatenate(list(statistics.values()))
    return Times(seconds, peer["seconds"], agree("16 statistics", ours, peer["values"], 1e-9))


def binary_patterns() -> Times:
    image = speckle(1024, 1024)
    peer = CURRENT.call("patterns.histogram", image=image)
    seconds, _ = best(partial(lbp, image, np.ones(image.shape, bool)))
    # Beyond the edge, scikit-image sees black and bench repeats the edge.
    same = (uniform_patterns(image, 8, 1) == peer["codes"])[1:-1, 1:-1].mean()
    check = require(same > 0.9999, f"{100 * same:.3f} % of the inner codes are equal")
    return Times(seconds, peer["seconds"], check)


def ternary_patterns() -> Times:
    image = speckle(1024, 1024)
    peer = CURRENT.call("patterns.histogram", image=image)
    seconds, _ = best(partial(ltp, image, np.ones(image.shape, bool)))
    return Times(seconds, peer["seconds"], "None: the peer computes the simpler LBP")


def filter_responses() -> Times:
    image = speckle(500, 500)
    peer = CURRENT.call("filters.max_response", image=image, bank=filter_bank().astype(np.float32))
    seconds, filtered = best(partial(max_response, image))
    return Times(seconds, peer["seconds"], agree("Pixels", filtered, peer["filtered"], 1e-5))


def wavelet_patch() -> Times:
    patch, mask = speckle(64, 64), np.pad(np.ones((32, 32), bool), 16)
    peer = CURRENT.call("wavelets.patch_features", patch=patch)
    seconds, features = best(partial(wavelet, patch, mask, log=False))
    check = agree("788 features", list(features.values()), peer["values"], 1e-9)
    return Times(seconds, peer["seconds"], check)


def wavelet_packets() -> Times:
    images = speckle(32, 32)[None].astype(float)
    peer = CURRENT.call("wavelets.packet_features", images=images)
    seconds, values = best(partial(subband_statistics, images, "db4"))
    return Times(seconds, peer["seconds"], agree("197 statistics", values, peer["values"], 1e-9))


ROWS = (
    Row("cooccurrence", "mahotas", 5, cooccurrence),
    Row("combined", "PyRadiomics", 10, lesion_features),
    Row("run_length", "PyRadiomics", 10, averaged_runs),
    Row("run_length_merged", "pictologics", None, merged_runs),
    Row("lbp", "scikit-image", 5, binary_patterns),
    Row("ltp", "scikit-image's LBP", 2, ternary_patterns),
    Row("max_response", "OpenCV", 2, filter_responses),
    Row("wavelet", "PyWavelets, SciPy", 5, wavelet_patch),
    Row("wavelet_packets", "PyWavelets, SciPy", 5, wavelet_packets),
)
