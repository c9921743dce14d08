"""Anisotropic diffusion, guided by texture."""

import numpy as np
from scipy import ndimage

from bench_methods.arrays import Image
from bench_methods.filters.contrast import stretch
from bench_methods.parameters import check_count, check_number

_STEP = 0.2
"""Below 1/4, every pixel becomes a weighted mean of itself and its four neighbours."""

_FAINTEST_EDGE = 1e-4
"""Of the image's range. It stands in for the quantile where most of an image is flat."""


def diffusion(
    image: Image, *, iterations: int = 20, scale: float = 2.0, quantile: float = 0.7
) -> Image:
    """Let grey levels flow between neighbours of like texture (Muñoz Meza 2014, section 4.2).

    A pixel's texture is the mean and the standard deviation under a Gaussian of `scale` pixels.
    Neighbours whose textures lie d apart conduct 1 / (1 + (d / K)²), where K is that `quantile`
    of all d. Speckle is full of steep gradients, but its texture is even, so it is smoothed.
    """
    check_count("iterations", iterations)
    check_number("scale", scale, 0.5, 100)
    check_number("quantile", quantile, 0, 1)
    result = np.array(image, np.float32, order="C")
    if result.size == 1:
        return result
    down, across = _conductances(stretch(image), scale, quantile)
    for _ in range(iterations):
        upwards, leftwards = down * np.diff(result, axis=0), across * np.diff(result, axis=1)
        result[:-1] += upwards
        result[1:] -= upwards
        result[:, :-1] += leftwards
        result[:, 1:] -= leftwards
    return np.clip(result, 0, 1, out=result)


def _conductances(image: Image, scale: float, quantile: float) -> list[Image]:
    """The share of a difference that flows in one step, between rows and between columns."""
    mean = ndimage.gaussian_filter(image, scale)
    deviation = np.sqrt(np.maximum(ndimage.gaussian_filter(image**2, scale) - mean**2, 0))
    distances = [np.hypot(np.diff(mean, axis=a), np.diff(deviation, axis=a)) for a in (0, 1)]
    edge = max(float(np.quantile(np.concatenate(distances, axis=None), quantile)), _FAINTEST_EDGE)
    return [_STEP / (1 + (distance / edge) ** 2) for distance in distances]
