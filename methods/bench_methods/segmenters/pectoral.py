"""The pectoral muscle: a bright wedge in the corner of an oblique mammogram.

Thousands of gently bent curves from the top edge to the chest wall are scored by how well the
image's gradients line up with them. Direction counts for more than strength, as the muscle's
edge is long and smooth but often faint, while that of dense tissue is strong but ragged.
"""

from functools import cache

import numpy as np
from scipy import ndimage

from bench_methods.arrays import Floats, Image, Integers, Mask
from bench_methods.extractors.regions import erode

SIDE = 256
"""The film's longer side. All lengths here are pixels at that size."""

_DIRECTIONS = np.radians(np.arange(0, 90, 5))
_ROWS = np.arange(0, SIDE, 2)
_FULL_CONTRAST = 0.03
_LEAST_EVIDENCE = 1.4
_LARGEST_SHARE = 0.5
_MARGIN = 2


def pectoral_muscle(film: Image, body: Mask) -> Mask:
    """The muscle of a film whose chest wall is column 0; empty if no curve is convincing."""
    curves, samples = _curves()
    evidence = np.append(_evidence(film, body), np.float32(0))
    # Between a mean, which a short curve wins by luck, and a sum, which the longest one wins.
    scores = evidence[samples].sum(axis=1) / ((samples >= 0).sum(axis=1) + 5) ** 0.6
    convincing = np.flatnonzero(scores >= _LEAST_EVIDENCE)
    rows, columns = np.ogrid[: film.shape[0], : film.shape[1]]
    for curve in curves[convincing[np.argsort(-scores[convincing], kind="stable")]]:
        edge, _ = _trace(curve, rows)
        muscle = (columns < edge + _MARGIN) & (rows < curve[1])
        if (muscle & body).sum() <= _LARGEST_SHARE * body.sum():
            return muscle
    return np.zeros_like(body)


def _evidence(film: Image, body: Mask) -> Image:
    """For each direction and pixel, up to 1 where the film darkens that way."""
    down, across = (-ndimage.gaussian_filter(film, 1.2, order=order) for order in ((1, 0), (0, 1)))
    strength = np.sqrt(np.minimum(np.hypot(down, across) / _FULL_CONTRAST, 1))
    cosine = np.cos(np.arctan2(down, across) - _DIRECTIONS[:, None, None].astype(np.float32))
    square = cosine * cosine
    support = np.where(cosine > 0, square * square * square * strength, -0.3 * square)
    evidence = np.zeros((len(_DIRECTIONS), SIDE, SIDE), np.float32)
    # The skin line is a long, smooth edge too.
    evidence[:, : film.shape[0], : film.shape[1]] = support * erode(body, 5)
    return evidence


@cache
def _curves() -> tuple[Floats, Integers]:
    """Each curve's top, foot and bend, and its flat indices into the evidence, padded with -1."""
    curves = np.mgrid[6:140:2, 24:250:5, -0.6:1:0.3].reshape(3, -1).T
    curves = curves[curves[:, 0] <= 1.3 * curves[:, 1]]
    columns, slopes = _trace(curves.T[..., None], _ROWS)
    direction = np.rint(np.arctan(slopes) / _DIRECTIONS[1]).clip(0, len(_DIRECTIONS) - 1)
    samples = (direction * SIDE + _ROWS) * SIDE + np.rint(columns)
    on_curve = (curves[:, 1:2] > _ROWS) & (columns > 2)
    return curves, np.where(on_curve, samples, -1).astype(np.intp)


def _trace(curve: Floats, rows: Integers) -> tuple[Floats, Floats]:
    """A parabola's column at each row, and how fast it nears the chest wall there."""
    top, foot, bend = curve
    along = rows / foot
    return top * (1 - along) * (1 + bend * along), top / foot * (1 + bend * (2 * along - 1))
