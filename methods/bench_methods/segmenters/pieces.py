"""From a rough region to one clean piece."""

import numpy as np
from scipy import ndimage

from bench_methods.arrays import Mask


def solid_piece(mask: Mask) -> Mask:
    """The largest connected piece, with its holes filled."""
    pieces, count = ndimage.label(mask)
    if not count:
        return mask
    return ndimage.binary_fill_holes(pieces == np.bincount(pieces[mask]).argmax())
