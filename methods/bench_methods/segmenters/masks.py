"""Steps from a rough region on a small working grid to a clean mask."""

import numpy as np
from PIL import Image as Picture
from scipy import ndimage

from bench_methods.arrays import Floats, Image, Mask


def resize(values: Image | Floats | Mask, shape: tuple[int, ...]) -> Image:
    """Bilinear, and averaging where it shrinks. A mask becomes the share of each pixel covered."""
    picture = Picture.fromarray(values.astype(np.float32, copy=False))
    return np.array(picture.resize((shape[1], shape[0]), Picture.Resampling.BILINEAR))


def solid_piece(mask: Mask) -> Mask:
    """The largest connected piece, with its holes filled."""
    pieces, count = ndimage.label(mask)
    if not count:
        return mask
    return ndimage.binary_fill_holes(pieces == np.bincount(pieces[mask]).argmax())
