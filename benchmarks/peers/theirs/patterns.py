"""Local binary patterns by scikit-image."""

import numpy as np
from skimage.feature import local_binary_pattern

from benchmarks.peers.clock import best
from benchmarks.peers.theirs import Array, Outputs


def histogram(image: Array) -> Outputs:
    def describe() -> tuple[Array, Array]:
        codes = local_binary_pattern(image, 8, 1, "uniform").astype(np.intp)
        return codes, np.bincount(codes.ravel()) / codes.size

    seconds, (codes, _) = best(describe)
    return {"seconds": seconds, "codes": codes}
