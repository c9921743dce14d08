"""Run-length statistics by pictologics."""

import os
from functools import partial

import numpy as np

from benchmarks.peers.clock import best
from benchmarks.peers.theirs import Array, Outputs

IBSI_CODES = (
    *("22OV", "W4KF", "V3SW", "G3QZ", "HTZT", "GD3A", "IVPO", "3KUM"),
    *("R5YN", "OVBL", "W92Y", "IC23", "9ZK5", "8CE5", "SXLW", "HJ9O"),
)
"""In bench's order."""


def statistics(levels: Array) -> Outputs:
    os.environ["PICTOLOGICS_DISABLE_WARMUP"] = "1"  # or the import compiles every kernel it has
    from pictologics.features.texture import calculate_glrlm_features

    # Where the single slice lies in memory changes its speed, so it gets the best of the three.
    volumes = [np.expand_dims(levels, axis) for axis in range(3)]
    calls = [
        partial(calculate_glrlm_features, volume, np.ones(volume.shape, np.uint8), levels.max())
        for volume in volumes
    ]
    seconds, features = min(map(best, calls), key=lambda timed: timed[0])
    by_code = {name[-4:]: value for name, value in features.items()}
    return {"seconds": seconds, "values": [by_code[code] for code in IBSI_CODES]}
