"""Redraw an image or a mask on another grid."""

import numpy as np
import PIL.Image
from numpy.typing import ArrayLike

from bench_methods.arrays import Image, Mask


def resized(values: Image | Mask, shape: ArrayLike) -> Image:
    """Bilinear, averaging where it shrinks. A mask gives the share of each pixel that it covers."""
    rows, columns = np.maximum(np.round(np.asarray(shape)), 1).astype(int)
    picture = PIL.Image.fromarray(values.astype(np.float32, copy=False))
    return np.array(picture.resize((columns, rows), PIL.Image.Resampling.BILINEAR))


def resized_mask(mask: Mask, shape: ArrayLike) -> Mask:
    """Even a thin line survives: it keeps the pixels that it covers best."""
    cover = resized(mask, shape)
    return cover > cover.max() / 2
