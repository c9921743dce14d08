"""How far apart a subset of columns puts the classes in a kernel's space (Yang and Wu, 2008)."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numba import njit
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bench_methods.arrays import Floats, Integers
from bench_methods.sample import Sample

Singles: TypeAlias = NDArray[np.float32]

PAIRS, LEAST_PARTNERS = 2**16, 16
"""Beyond 362 cases, each is paired with only some others, so that time grows linearly."""

LANES = 32
"""Loops whose length is a multiple of this run wholly in vector instructions."""


class Affinity:
    """Mean d² between the classes against mean d² within them, on standardised columns.

    d² = K(x, x) - 2 K(x, y) + K(y, y). Both classes weigh the same, and two cases of one group are
    never a pair. `contrast` is "difference" or "ratio". The "rbf" kernel is exp(-|x - y|² / 2σ²).
    The "poly" kernel is (x·y + 1)^degree for the ratio. For the difference, which that would reward
    for every added column, it is (x·y + σ²)^degree, normalised to K(x, x) = 1.
    """

    def __init__(
        self,
        sample: Sample,
        random: np.random.Generator,
        *,
        kernel: str,
        sigma: float,
        degree: int,
        contrast: str,
    ) -> None:
        self.kernel, self.sigma, self.degree, self.contrast = kernel, float(sigma), degree, contrast
        # The cases stand in a ring, so that the partners at one offset are a slice of a column.
        cases = len(sample.y)
        offsets = min(cases // 2, max(PAIRS // cases, LEAST_PARTNERS))
        width = -(-cases // LANES) * LANES
        ring = np.resize(random.permutation(cases), width + offsets)
        self.columns = np.ascontiguousarray(sample.X[ring].T, dtype=np.float32)
        self.between, self.within = _pair_weights(sample, ring, offsets)
        self.distances = np.empty_like(self.between)

    def __call__(self, subsets: Sequence[Integers]) -> Floats:
        between, within = np.transpose([self._mean_distances(subset) for subset in subsets])
        return between - within if self.contrast == "difference" else between / (within + 1e-30)

    def _mean_distances(self, subset: Integers) -> tuple[float, float]:
        distances = self.distances
        _squared_distances(self.columns, subset, distances)
        if self.kernel == "rbf":
            gamma = np.float32(0.5 / self.sigma**2)
            return _mean_rbf_distances(distances, gamma, self.between, self.within)
        ratio = self.contrast == "ratio"
        own = np.square(self.columns[subset]).sum(axis=0) + (1 if ratio else self.sigma**2)
        # One scale for all cases leaves a ratio as it is, and keeps the powers finite.
        scale = np.full_like(own, own.max()) if ratio else own
        _through_polynomial(distances, own, scale**-0.5, (own / scale) ** self.degree, self.degree)
        return float(np.vdot(distances, self.between)), float(np.vdot(distances, self.within))


def _pair_weights(sample: Sample, ring: Integers, offsets: int) -> tuple[Singles, Singles]:
    """Weights that average over the pairs between and within the classes; a row an offset."""
    cases, width = len(sample.y), len(ring) - offsets
    first, second = ring[:width], sliding_window_view(ring[1:], width)
    weights = sample.counts[first] * sample.counts[second]
    weights *= sample.groups[first] != sample.groups[second]
    weights[:, cases:] = 0
    if 2 * offsets == cases:
        weights[-1] /= 2  # opposite cases meet from both sides
    positives = sample.y[first].astype(np.intp) + sample.y[second]
    weights /= np.maximum(np.bincount(positives.ravel(), weights.ravel()), 1e-9)[positives]
    between, within = weights * (positives == 1), weights * (positives != 1)
    return between.astype(np.float32), (within / max(within.sum(), 1)).astype(np.float32)


@njit(cache=True, fastmath=True)
def _squared_distances(columns: Singles, subset: Integers, out: Singles) -> None:
    """out[s, i] is the squared distance of case i from the case s + 1 places on."""
    for offset in range(len(out)):
        for case in range(out.shape[1]):
            out[offset, case] = 0
    for column in subset:
        values = columns[column]
        for offset in range(len(out)):
            for case in range(out.shape[1]):
                step = values[case] - values[np.uint64(case + offset + 1)]
                out[offset, case] += step * step


@njit(cache=True, fastmath=True, error_model="numpy")
def _mean_rbf_distances(
    distances: Singles, gamma: np.float32, between: Singles, within: Singles
) -> tuple[float, float]:
    """Weighted sums of 2 - 2 exp(-γ |x - y|²), by a Taylor series: unlike exp, it is vectorised."""
    one, two = np.float32(1), np.float32(2)
    across = inside = np.float32(0)
    for pair in range(distances.size):
        t = min(distances.flat[pair] * gamma, np.float32(40)) / np.float32(8)
        root = one
        for term in range(6, 0, -1):
            root = one + root * t * np.float32(1 / term)
        distance = two - two / root**8
        across += distance * between.flat[pair]
        inside += distance * within.flat[pair]
    return float(across), float(inside)


@njit(cache=True, fastmath=True)
def _through_polynomial(
    distances: Singles, own: Singles, scale: Singles, diagonal: Singles, degree: int
) -> None:
    """|x - y|² becomes d², given each case's x·x + c, the scale of its vector, and its K(x, x)."""
    width = distances.shape[1]
    product = np.empty(width, dtype=np.float32)
    for offset in range(len(distances)):
        for i in range(width):
            j = np.uint64(i + offset + 1)
            product[i] = (own[i] + own[j] - distances[offset, i]) * scale[i] * scale[j] / 2
            distances[offset, i] = 2
        for _ in range(degree):
            for i in range(width):
                distances[offset, i] *= product[i]
        for i in range(width):
            j = np.uint64(i + offset + 1)
            distances[offset, i] = diagonal[i] + diagonal[j] - distances[offset, i]
