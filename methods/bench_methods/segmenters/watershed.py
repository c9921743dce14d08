"""Marker-controlled watershed of a dark lesion in a box (Muñoz Meza 2014, section 4.2).

The box is resampled to a fixed square, so lengths here are relative to the lesion, and a large
lesion costs no more than a small one.
"""

import numpy as np
from scipy import ndimage
from skimage import segmentation

from bench_methods.arrays import Box, Floats, Image, Integers, Mask
from bench_methods.extractors.regions import dilate, erode
from bench_methods.filters.clahe import clahe
from bench_methods.filters.diffusion import diffusion
from bench_methods.parameters import check_count, check_number
from bench_methods.resampling import resized
from bench_methods.segmenters.pieces import solid_piece

_BOX, _MARGIN = 56, 12
_SIDE = _BOX + 2 * _MARGIN
_DOWN, _ACROSS = (np.indices((_SIDE, _SIDE)) - (_SIDE - 1) / 2) / (_BOX / 2)
_RADIUS = np.hypot(_DOWN, _ACROSS)
"""1 on the ellipse that is inscribed in the box."""
_EXTENT = np.maximum(np.abs(_DOWN), np.abs(_ACROSS))
"""1 on the box."""
_CORE = _RADIUS < 0.35


def watershed(
    image: Image, box: Box, *, thresholds: int = 16, smoothing: float = 0.04, prior: float = 1.0
) -> Mask:
    """Outline the lesion in `box`, in one piece and without holes.

    After CLAHE and diffusion, each of several `thresholds` gives markers and so a contour. The
    contours vote, weighted by their squared mean radial derivative. The vote is blurred over the
    share `smoothing` of the box, and leans to the box's inscribed ellipse as much as `prior` says.
    """
    check_count("thresholds", thresholds)
    check_number("smoothing", smoothing, 0, 0.5)
    check_number("prior", prior)
    top, left, bottom, right = box
    if not (0 <= top < bottom <= image.shape[0] and 0 <= left < right <= image.shape[1]):
        raise ValueError(f"box {box} must be a top, left, bottom and right within {image.shape}")
    rows, columns = _with_margin(top, bottom), _with_margin(left, right)
    window = image.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip")
    vote = _vote(resized(window - window.min(), (_SIDE, _SIDE)), thresholds)
    belief = ndimage.gaussian_filter(vote, smoothing * _BOX) + prior * (1 - _RADIUS)
    belief[_CORE] = 1
    lesion = resized(belief.astype(np.float32), window.shape) > 0.5
    lesion[len(rows) // 2, len(columns) // 2] = True  # a box of a few pixels has no core
    seen = np.ix_(np.isin(rows, range(image.shape[0])), np.isin(columns, range(image.shape[1])))
    mask = np.zeros(image.shape, np.bool_)
    place = np.s_[max(rows[0], 0) : rows[-1] + 1, max(columns[0], 0) : columns[-1] + 1]
    mask[place] = solid_piece(lesion[seen])
    return mask


def _with_margin(start: int, stop: int) -> Integers:
    margin = round((stop - start) * _MARGIN / _BOX)
    return np.arange(start - margin, stop + margin)


def _vote(window: Image, thresholds: int) -> Floats:
    """The weighted share of the contours that enclose each pixel."""
    smooth = diffusion(clahe(window, tiles=2), iterations=10, scale=1)
    down, across = (ndimage.gaussian_filter(smooth, 1, order=order) for order in ((1, 0), (0, 1)))
    outwards = (down * _DOWN + across * _ACROSS) / _RADIUS
    constrained = (1 - smooth) * np.exp(-((_RADIUS / 1.5) ** 2) / 2)
    in_box = _EXTENT < 1
    regions, weights = [], []
    for threshold in np.quantile(constrained[in_box], np.linspace(0.1, 0.65, thresholds)):
        dark = solid_piece((constrained > threshold) & in_box | _CORE) | _CORE
        inner, outer = erode(dark, 1) | _CORE, ~dilate(dark, 3) | (_EXTENT > 1.1)
        region = segmentation.watershed(np.maximum(outwards, 0), inner + 2 * outer) == 1
        regions.append(region)
        weights.append(max(outwards[region & ~erode(region, 1)].mean(), 1e-6) ** 2)
    return np.average(regions, axis=0, weights=weights)
