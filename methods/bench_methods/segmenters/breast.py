"""The breast in a mammogram (Yin, Yan and Song, section 1.2.1).

The work is done on a small copy of the film, and lengths in pixels are those of the copy.
"""

import numpy as np
from scipy import ndimage
from skimage.filters import threshold_isodata

from bench_methods.arrays import Image, Mask
from bench_methods.extractors.regions import bounding_box, dilate, erode
from bench_methods.filters.contrast import stretch
from bench_methods.parameters import check_choice, check_number
from bench_methods.resampling import resized
from bench_methods.segmenters.pectoral import SIDE, pectoral_muscle
from bench_methods.segmenters.pieces import solid_piece


def breast(image: Image, *, skin: float = 0.015, muscle: str = "remove") -> Mask:
    """The breast without background, labels, tape, skin and pectoral muscle.

    The chest wall may be on the left or on the right, with the muscle at the top. `skin` is the
    width of the rim that is taken off, as a share of the film's longer side. Where no breast
    stands out from a background, the whole image is returned.
    """
    check_number("skin", skin, 0, 0.2)
    check_choice("muscle", muscle, ("remove", "keep"))
    film = stretch(resized(image - image.min(), np.multiply(image.shape, SIDE / max(image.shape))))
    body = _silhouette(film)
    if not body.any():
        return np.ones(image.shape, np.bool_)
    facing = np.s_[:, :: 1 if _chest_is_left(film, body) else -1]
    film, body = film[facing], body[facing]
    wall, rim = _chest_wall(film, body), round(skin * SIDE)
    tissue = np.zeros_like(body)
    tissue[:, wall:] = erode(body[:, wall:], rim) if rim else body[:, wall:]
    if muscle == "remove":
        tissue[:, wall:] &= ~pectoral_muscle(film[:, wall:], body[:, wall:])
    mask = resized(solid_piece(tissue)[facing], image.shape) > 0.5
    return mask if mask.any() else np.ones(image.shape, np.bool_)


def _silhouette(film: Image) -> Mask:
    """Iterative thresholding finds the thick tissue; a second threshold adds its faint rim."""
    smooth = ndimage.median_filter(film, 3)
    if smooth.min() == smooth.max():
        return np.zeros(film.shape, np.bool_)
    threshold = threshold_isodata(smooth)
    thick = solid_piece(_opened(smooth > threshold, 6))
    if not thick.any():
        return thick
    # The film itself is brighter than any black padding beside it, so look next to the breast.
    beside = smooth[bounding_box(thick)]
    dark = beside[beside <= threshold]
    background = np.quantile(dark, 0.2) if dark.size else 0
    faint = smooth > background + 0.12 * (threshold - background)
    # A label may touch the rim. It is nearly white, and not joined to the thick tissue.
    pieces, _ = ndimage.label(smooth > threshold)
    labels = np.isin(pieces, pieces[smooth > max(threshold, 0.75)]) & ~np.isin(
        pieces, pieces[thick]
    )
    return solid_piece(_opened(faint & ~dilate(labels, 2), 7))


def _chest_is_left(film: Image, body: Mask) -> bool:
    """Judged on the upper half, as a large breast may fill the lower half from edge to edge."""
    tissue = (film * body)[bounding_box(body)]
    amounts = tissue[: len(tissue) // 2 + 1].sum(axis=0)
    quarter = max(len(amounts) // 4, 1)
    return amounts[:quarter].sum() >= amounts[-quarter:].sum()


def _chest_wall(film: Image, body: Mask) -> int:
    """The first column that is nearly as bright as those behind it: a film's edge is blurred."""
    start = bounding_box(body)[1].start
    brightness = (film * body)[:, start : start + 6].sum(axis=0)
    return int(start + np.argmax(brightness >= 0.9 * brightness.max()))


def _opened(mask: Mask, radius: int) -> Mask:
    return dilate(erode(mask, radius), radius)
