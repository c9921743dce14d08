"""The 524 features of Muñoz Meza (MSc thesis, CINVESTAV 2014): morphology, then texture."""

from collections.abc import Sequence

from bench_methods.arrays import Features, Image, Mask
from bench_methods.extractors.morphology import morphology
from bench_methods.extractors.texture import texture


def combined(
    image: Image,
    mask: Mask,
    pixel_size: float | None = None,
    *,
    levels: int = 64,
    distances: Sequence[int] = (1, 2, 3, 4, 5),
) -> Features:
    shape = morphology(image, mask, pixel_size)
    return shape | texture(image, mask, levels=levels, distances=distances)
