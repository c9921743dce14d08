"""Wavelet statistics that tell microcalcifications from normal tissue in a mammogram's patch."""

from functools import cache
from itertools import product
from statistics import NormalDist

import numpy as np
import pywt
from numba import njit

from bench_methods.arrays import Features, Floats, Image, Mask
from bench_methods.extractors.regions import bounding_box
from bench_methods.extractors.subbands import DETAILS, detail_images, split
from bench_methods.parameters import check_choice, check_number, whole_number

BANDS = ("image", *(first + second for first, second in product("ahvd", repeat=2)))
CLASSICAL = ("skewness", "kurtosis")
NEW = tuple(
    f"{index}_{lines}"
    for lines in ("rows", "columns")
    for index in ("ksi", "ci_skewness", "ci_kurtosis", "avi")
)
DEPTHS = (3, 4)
WAVELETS = frozenset(pywt.wavelist(kind="discrete"))

WIDEST_MARGIN = 256
"""Pixels around the kept part. Two levels of db32 reach 189, so more would only cost time."""

_NOTHING = 1e-20
"""A variance below this is rounding: that of one grey step of a 16-bit image is 2e-11."""

_MEDIAN_MAGNITUDE = NormalDist().inv_cdf(0.75)
"""Of a standard normal variable."""


def wavelet(
    image: Image,
    mask: Mask,
    *,
    statistics: str = "all",
    enhancement: str = "db32",
    dropped_level: int = 2,
    dark_limit: float | None = 2.0,
    analysis: str = "db4",
    log: bool = True,
) -> Features:
    """Drop a patch's approximation, and describe the four images that its details rebuild.

    The patch is twice the size of the mask's box, as far as the image reaches. The rebuilt images
    are cut to half the patch's size, which leaves out the artefacts at its edge. Details that are
    darker than `dark_limit` robust deviations are raised to that level, unless it is None.
    """
    check_choice("statistics", statistics, ("all", "new", "classical"))
    whole_number("dropped_level", dropped_level, 1, 6)
    check_choice("log", log, (True, False))
    for setting, name in (("enhancement", enhancement), ("analysis", analysis)):
        if not isinstance(name, str) or name not in WAVELETS:
            raise ValueError(f"{setting} must be a discrete wavelet such as db4, not {name!r}")
    (rows, kept_rows), (columns, kept_columns) = map(_window, bounding_box(mask), image.shape)
    patch = image[rows, columns].astype(float, order="C")
    patch -= patch[0, 0]  # so that a flat patch has no details at all
    details = detail_images(patch, enhancement, dropped_level, kept_rows, kept_columns)
    if dark_limit is not None:
        check_number("dark_limit", dark_limit)
        details = _without_dark_specks(details, dark_limit)

    values = subband_statistics(details, analysis)
    if log:
        values = np.where(_signed(), np.arcsinh(values), np.log(np.maximum(values, _NOTHING)))
    names, wanted = _names(statistics, log)
    return dict(zip(names, values.ravel()[wanted].tolist(), strict=True))


def _window(box: slice, size: int) -> tuple[slice, slice]:
    """Along one axis: the patch in the image, and the part to keep in the patch."""
    length = box.stop - box.start
    start, stop = max(box.start - length // 2, 0), min(box.stop + (length + 1) // 2, size)
    kept = max((stop - start) // 2, 1)
    first = box.start + (length - kept) // 2
    start, stop = max(start, first - WIDEST_MARGIN), min(stop, first + kept + WIDEST_MARGIN)
    return slice(start, stop), slice(first - start, first - start + kept)


def _without_dark_specks(details: Floats, limit: float) -> Floats:
    """Calcium is bright, but even moments cannot tell it from a dark pinhole or scratch."""
    deviations = np.median(np.abs(details), axis=(1, 2), keepdims=True) / _MEDIAN_MAGNITUDE
    return np.maximum(details, -limit * deviations)


def subband_statistics(images: Floats, analysis: str) -> Floats:
    """For each image in a stack, a row of 197 statistics in the order of `_columns`."""
    level_1 = split(images, analysis)
    level_2 = split(level_1, analysis)
    packets = level_2.reshape(len(images), 16, *level_2.shape[-2:])
    by_band = np.concatenate([_band_statistics(images[:, None]), _band_statistics(packets)], axis=1)
    level_3 = split(level_2[:, 0, 0], analysis)
    levels = (level_1, level_2[:, 0], level_3, split(level_3[:, 0], analysis))
    energies = np.stack([np.einsum("ibrc,ibrc->ib", level, level) for level in levels], axis=2)

    columns = [by_band.reshape(len(images), -1)]
    for depth in DEPTHS:
        in_details = energies[:, 1:, :depth]
        total = in_details.sum(axis=(1, 2)) + energies[:, 0, depth - 1]
        shares = in_details / np.where(total > _NOTHING, total, np.inf)[:, None, None]
        columns += [shares.reshape(len(images), -1), shares.var(axis=2)]
    return np.concatenate(columns, axis=1)


def _band_statistics(bands: Floats) -> Floats:
    """CLASSICAL and NEW, in place of the last two axes."""
    _, _, skewness, kurtosis = moments(bands.reshape(*bands.shape[:-2], -1))
    statistics = [skewness, kurtosis]
    for lines in (bands, bands.mT):
        mean_of, variance_of, _, kurtosis_of = moments(moments(lines)[1:])
        variances, skewnesses, kurtoses = range(3)
        statistics += [
            kurtosis_of[kurtoses],
            variance_of[skewnesses],
            variance_of[kurtoses],
            mean_of[variances],
        ]
    return np.stack(statistics, axis=-1)


def moments(values: Floats) -> Floats:
    """Mean, variance, skewness and kurtosis along the last axis, on a new first one.

    The kurtosis is Pearson's, 3 for a normal distribution. Constant values get skewness 0 and
    kurtosis 3.
    """
    rows = np.require(values, float, ["C", "W"]).reshape(-1, values.shape[-1])
    return _row_moments(rows).reshape(4, *values.shape[:-1])


@njit(cache=True, error_model="numpy")
def _row_moments(rows: Floats) -> Floats:
    count, length = rows.shape
    out = np.empty((4, count))
    for r in range(count):
        mean = second = third = fourth = 0.0
        for c in range(length):
            mean += rows[r, c]
        mean /= length
        for c in range(length):
            gap = rows[r, c] - mean
            second += gap * gap
            third += gap * gap * gap
            fourth += gap * gap * gap * gap
        variance = second / length
        varies = variance > _NOTHING
        out[0, r], out[1, r] = mean, variance
        out[2, r] = third / (second * np.sqrt(variance)) if varies else 0.0
        out[3, r] = fourth / (second * variance) if varies else 3.0
    return out


@cache
def _columns() -> list[tuple[str, str]]:
    """The statistic and the subband of each column of `subband_statistics`."""
    columns = [(statistic, band) for band in BANDS for statistic in CLASSICAL + NEW]
    for depth in DEPTHS:
        columns += [("energy", f"{way}{k + 1}_of{depth}") for way in "hvd" for k in range(depth)]
        columns += [("pev", f"{way}_of{depth}") for way in "hvd"]
    return columns


@cache
def _signed() -> Mask:
    return np.array([statistic == "skewness" for statistic, _ in _columns()])


@cache
def _names(statistics: str, log: bool) -> tuple[list[str], Mask]:
    """The names of the wanted features, and which of all they are."""
    names, wanted = [], []
    for detail, (statistic, band) in product(DETAILS, _columns()):
        kind = "classical" if statistic in (*CLASSICAL, "energy") else "new"
        wanted.append(statistics in ("all", kind))
        if wanted[-1]:
            names.append(f"wavelet_{detail}_{band}_{statistic}{'_log' if log else ''}")
    return names, np.array(wanted)
