"""Grey-level run-length matrices and their statistics, as IBSI defines them."""

import numpy as np
from numba import njit

from bench_methods.arrays import Features, Floats, Image, Mask
from bench_methods.extractors.cooccurrence import Counts
from bench_methods.extractors.grey_levels import Levels, checked_levels, quantise
from bench_methods.extractors.regions import crop


def run_length(image: Image, mask: Mask, *, levels: int = 64) -> Features:
    """IBSI's 16 statistics within a mask, averaged over the four directions."""
    image, mask = crop(image, mask)
    statistics = run_length_statistics(run_length_matrices(quantise(image, levels, mask), levels))
    means = np.mean(list(statistics.values()), axis=1).tolist()
    return {f"glrlm_{name}_g{levels}": mean for name, mean in zip(statistics, means, strict=True)}


def run_length_matrices(quantised: Levels, levels: int) -> Counts:
    """Counts of runs at 0, 45, 90 and 135 degrees, indexed [direction, level - 1, length - 1].

    Level 0 ends a run and forms none. The last column is that of the longest run.

    >>> run_length_matrices(np.array([[1, 1, 2]]), 2)[0].tolist()
    [[0, 1], [1, 0]]
    """
    quantised = checked_levels(quantised, levels)
    at_least = np.zeros((4, max(quantised.shape) + 2, levels + 1), np.uint32)
    sweeps = ((quantised.T.copy(), 0), (quantised, -1), (quantised, 0), (quantised, 1))
    longest = max(_count_runs(*sweep, at_least[k]) for k, sweep in enumerate(sweeps))
    return (at_least[:, 1 : longest + 1, 1:] - at_least[:, 2 : longest + 2, 1:]).mT


@njit(cache=True)
def _count_runs(quantised: Levels, right: int, at_least: Counts) -> int:
    """Count downward runs of at least each length, and return the longest.

    A run of n pixels passes through the lengths 1 to n, so counting every pixel at its place in
    its run needs no test for a run's end, which the processor could not predict.
    """
    height, width = quantised.shape
    side, counts = np.uint32(at_least.shape[1]), at_least.reshape(-1)
    above = np.zeros(width + 2, np.uint16)
    before, now = np.zeros(width + 2, np.uint32), np.zeros(width + 2, np.uint32)
    cells = np.empty(width, np.uint32)
    longest = np.uint32(1)
    for row in range(height):
        here, lengths = quantised[row], now[1:]
        last, so_far = above[1 - right :], before[1 - right :]
        for c in range(width):
            length = np.uint32(so_far[c] * ((here[c] == last[c]) & (here[c] > 0)) + 1)
            lengths[c], cells[c] = length, length * side + here[c]
            longest = max(longest, length)
        for c in range(width):
            counts[cells[c]] += 1
        for c in range(width):
            above[c + 1] = here[c]
        before, now = now, before
    return int(longest)


def run_length_statistics(matrices: Counts) -> dict[str, Floats]:
    """IBSI's 16 statistics of each matrix in a stack; none may be empty."""
    counts = matrices.astype(float)
    level, length = np.arange(1.0, counts.shape[1] + 1), np.arange(1.0, counts.shape[2] + 1)
    runs = counts.sum(axis=(1, 2))
    by_level, by_length = counts.sum(axis=2) / runs[:, None], counts.sum(axis=1) / runs[:, None]
    level_uniformity, length_uniformity = (by_level**2).sum(axis=1), (by_length**2).sum(axis=1)
    # moment[a, b] is the mean of level ** a * length ** b; negative powers index from the end.
    powers = np.array([[0], [1], [2], [-2], [-1]])
    moment = (level**powers @ counts @ (length**powers).T).transpose(1, 2, 0) / runs
    logs = np.log2(counts, out=np.zeros_like(counts), where=counts > 1)
    return {
        "short_run_emphasis": moment[0, -2],
        "long_run_emphasis": moment[0, 2],
        "low_grey_emphasis": moment[-2, 0],
        "high_grey_emphasis": moment[2, 0],
        "short_run_low_grey_emphasis": moment[-2, -2],
        "short_run_high_grey_emphasis": moment[2, -2],
        "long_run_low_grey_emphasis": moment[-2, 2],
        "long_run_high_grey_emphasis": moment[2, 2],
        "grey_non_uniformity": level_uniformity * runs,
        "grey_non_uniformity_normalised": level_uniformity,
        "length_non_uniformity": length_uniformity * runs,
        "length_non_uniformity_normalised": length_uniformity,
        "run_percentage": 1 / moment[0, 1],
        "grey_variance": moment[2, 0] - moment[1, 0] ** 2,
        "length_variance": moment[0, 2] - moment[0, 1] ** 2,
        "run_entropy": np.log2(runs) - (counts * logs).sum(axis=(1, 2)) / runs,
    }
