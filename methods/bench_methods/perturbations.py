"""The same lesion as another scanner, or another hand, might have recorded it."""

import numpy as np
from scipy import ndimage

from bench_methods.arrays import Image, Mask
from bench_methods.extractors.regions import bounding_box
from bench_methods.parameters import check_choice, check_number
from bench_methods.resampling import resized, resized_mask

_WAVES = 6
"""Knots of the outline's displacement across the mask's box."""


def perturb(
    image: Image,
    mask: Mask,
    rng: np.random.Generator,
    *,
    zoom: float = 1.4,
    gamma: float = 1.4,
    gain: float = 1.25,
    outline: float = 2.0,
    mirror: bool = True,
) -> tuple[Image, Mask, float]:
    """A random copy of a scan, and the factor by which it was enlarged.

    `zoom`, `gamma` and `gain` are each drawn log-uniformly between their reciprocal and their
    value, so 1 turns one off. The outline wanders smoothly by up to `outline` pixels along each
    axis. `mirror` swaps left and right in half of the copies; top and bottom stay, as depth means
    something in a scan.
    """
    for name, limit in {"zoom": zoom, "gamma": gamma, "gain": gain}.items():
        check_number(name, limit, 1, 4)
    check_number("outline", outline, 0, 100)
    check_choice("mirror", mirror, (True, False))

    zoom, gamma, gain = (limit ** rng.uniform(-1, 1) for limit in (zoom, gamma, gain))
    mask = _redrawn(mask, outline, rng)
    if rng.random() < 0.5 and mirror:
        image, mask = image[:, ::-1], mask[:, ::-1]
    shape = np.multiply(image.shape, zoom)
    image = np.minimum(gain * resized(image, shape).clip(min=0) ** gamma, 1, dtype=np.float32)
    return image, resized_mask(mask, shape), zoom


def _redrawn(mask: Mask, reach: float, rng: np.random.Generator) -> Mask:
    """The mask, displaced by a smooth random field; unchanged if nothing of it would be left."""
    box = bounding_box(mask, margin=int(np.ceil(reach)))
    part = mask[box]
    knots = rng.uniform(-reach, reach, (2, _WAVES, _WAVES)).astype(np.float32)
    sources = np.indices(part.shape) + [resized(axis, part.shape) for axis in knots]
    moved = np.zeros_like(mask)
    moved[box] = ndimage.map_coordinates(part, sources, order=0, mode="nearest")
    return moved if moved.any() else mask
