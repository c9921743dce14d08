"""The images and tables that both sides are given."""

import os
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter

from bench_methods.arrays import Floats, Image, Integers
from benchmarks.peers.environments import REPOSITORY
from benchmarks.peers.rows import Unavailable

INFORMATIVE = 5
"""How many of a table's first columns tell the classes apart."""


def speckle(height: int, width: int) -> Image:
    """Ultrasound's grain over patches of tissue. It is not rounded, so neighbours never tie."""
    real, imaginary, tissue = np.random.default_rng(0).normal(size=(3, height, width))
    grain = np.abs(gaussian_filter(real + 1j * imaginary, (0.7, 1.4)))
    echo = np.sqrt(grain * np.exp(20 * gaussian_filter(tissue, 12)))
    return (0.9 * echo / echo.max()).astype(np.float32)


def table(cases: int, columns: int) -> tuple[Floats, Integers]:
    """Columns that correlate, as texture features do, and labels of which 40 % are positive."""
    random = np.random.default_rng(0)
    y = (random.permutation(cases) < 0.4 * cases).astype(np.intp)
    factors = random.normal(size=(cases, 20))
    X = factors[:, np.arange(columns) % 20] + random.normal(size=(cases, columns))
    X[:, :INFORMATIVE] += y[:, None]
    return X, y


def breast_usg_folder() -> Path:
    root = Path(os.environ.get("BENCH_TEST_DATA", REPOSITORY.parent / "shared"))
    folder = root.resolve() / "data" / "breast_usg"
    if not folder.is_dir():
        raise Unavailable("BrEaST is not in `$BENCH_TEST_DATA/data/breast_usg`")
    return folder
