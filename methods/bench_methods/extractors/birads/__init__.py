"""Measures of what radiologists look for in an ultrasound lesion, after the BI-RADS lexicon."""

import numpy as np

from bench_methods.arrays import Features, Image, Mask
from bench_methods.extractors.birads import contour, echoes
from bench_methods.extractors.birads.lesion import Lesion
from bench_methods.extractors.birads.patch import Patch

SMALLEST_RADIUS = 4
"""In pixels. Below it, an outline shows little but the pixel grid."""


def birads(image: Image, mask: Mask, pixel_size: float | None = None) -> Features:
    """34 features of the mask's largest piece. In each, higher is more suspicious.

    Lengths are measured in radii of the lesion and grey levels as ranks, so resolution, gain and
    gamma drop out. What the scan does not show is NaN: the size in millimetres without
    `pixel_size`, and the halo, tissue and posterior features in a tight crop. The skin is on top.
    """
    if image.ndim != 2 or image.shape != mask.shape:
        raise ValueError(f"image {image.shape} and mask {mask.shape} must be 2-D and of one size")
    lesion = Lesion.of(mask)
    outline = contour.contour(lesion)
    box = Patch.of(image, lesion, cells=40, margin=0)
    scene = Patch.of(image, lesion, cells=20, margin=1)
    appearance = {
        **echoes.speckle(box),
        **contour.orientation(outline),
        **contour.shape(outline),
        **contour.margin(outline),
        **echoes.boundary(box),
        **echoes.echo_pattern(box),
        **echoes.architecture(box),
        **echoes.surroundings(scene),
        **echoes.posterior(scene),
    }
    if lesion.radius < SMALLEST_RADIUS:
        appearance = dict.fromkeys(appearance, np.nan)
    size = {"size_log_diameter_mm": np.log(2 * lesion.radius * (pixel_size or np.nan))}
    return {name: float(value) for name, value in (size | appearance).items()}
