"""The `wavelet` features by PyWavelets and scipy.stats, each called on whole stacks."""

import numpy as np
import pywt
from scipy.stats import kurtosis, norm, skew

from benchmarks.peers.clock import best
from benchmarks.peers.theirs import Array, Outputs

_DARK_LIMIT = 2 / norm.ppf(0.75)
"""Two robust deviations, in median magnitudes."""


def patch_features(patch: Array) -> Outputs:
    seconds, values = best(lambda: _statistics(_details(patch.astype(float))))
    return {"seconds": seconds, "values": values.ravel()}


def packet_features(images: Array) -> Outputs:
    seconds, values = best(lambda: _statistics(images))
    return {"seconds": seconds, "values": values}


def _details(patch: Array) -> Array:
    """The middle of the patch, rebuilt from each direction's details and from all, then clipped."""
    approximation, *levels = pywt.wavedec2(patch, "db32", level=2)
    alone = np.eye(3)[:, :, None, None]
    kept = [tuple(band * alone[way] for way, band in enumerate(level)) for level in levels]
    rebuilt = pywt.waverec2([np.zeros((3, *approximation.shape)), *kept], "db32")
    middle = slice(len(patch) // 4, 3 * len(patch) // 4)
    directions = rebuilt[:, middle, middle]
    details = np.concatenate([directions, directions.sum(axis=0, keepdims=True)])
    return details.clip(-_DARK_LIMIT * np.median(np.abs(details), axis=(1, 2), keepdims=True))


def _statistics(images: Array) -> Array:
    levels = [_split(images)]
    packets = _split(levels[0])
    levels.append(packets[:, 0])
    while len(levels) < 4:
        levels.append(_split(levels[-1][:, 0]))
    bands = images[:, None], packets.reshape(len(images), 16, *packets.shape[-2:])
    columns = [_moments(stack) for stack in bands]
    energy = np.stack([(level**2).sum(axis=(2, 3)) for level in levels], axis=-1)
    for depth in (3, 4):
        details, smooth = energy[:, 1:, :depth], energy[:, :1, depth - 1 : depth]
        shares = details / (details.sum(axis=(1, 2), keepdims=True) + smooth)
        columns += [shares, shares.var(axis=-1)]
    return np.hstack([column.reshape(len(images), -1) for column in columns])


def _split(images: Array) -> Array:
    approximation, details = pywt.dwt2(images, "db4")
    return np.stack([approximation, *details], axis=-3)


def _moments(bands: Array) -> Array:
    """Bands are square, so their rows and columns can share each call."""
    pixels, lines = bands.reshape(*bands.shape[:2], -1), np.stack([bands, bands.mT], axis=2)
    whole = [skew(pixels, axis=-1), kurtosis(pixels, axis=-1, fisher=False)]
    kurtoses = kurtosis(lines, axis=-1, fisher=False)
    by_line = [
        kurtosis(kurtoses, axis=-1, fisher=False),
        skew(lines, axis=-1).var(axis=-1),
        kurtoses.var(axis=-1),
        lines.var(axis=-1).mean(axis=-1),
    ]
    return np.dstack([*whole, np.stack(by_line, axis=-1).reshape(*bands.shape[:2], -1)])
