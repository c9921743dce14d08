"""Rebuild the table of docs/birads.md: what other scanners and other hands would change.

    python benchmarks/robustness.py DATA

DATA holds breast_usg/. For each change of BrEaST's scans, this prints the AUC of `best` when it is
trained on the scans as they are and tested on other patients' changed scans, and the features whose
intraclass correlation with their unchanged selves is under 0.9.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import process_time
from typing import Self

import numpy as np
import pandas as pd
import PIL.Image
import pingouin
from scipy import ndimage
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.pipeline import make_pipeline

import bench
from bench.parallel import mapped
from bench_datasets.breast_usg import breast_usg
from bench_datasets.cohort import Case, Scan
from bench_methods.arrays import Floats, Integers
from bench_methods.classifiers.blend import Blend
from bench_methods.extractors.birads import birads
from bench_methods.extractors.regions import crop, dilate, erode
from bench_methods.scaling import Scaler


def rescaled(scan: Scan, zoom: float) -> Scan:
    size = round(scan.image.shape[1] * zoom), round(scan.image.shape[0] * zoom)
    image = PIL.Image.fromarray(scan.image).resize(size, PIL.Image.Resampling.BICUBIC)
    mask = PIL.Image.fromarray(scan.mask).resize(size, PIL.Image.Resampling.NEAREST)
    return Scan(np.asarray(image), np.asarray(mask), pixel_size=scan.pixel_size / zoom)


def regraded(scan: Scan, gamma: float, gain: float) -> Scan:
    return replace(scan, image=gain * scan.image**gamma)


def cropped(scan: Scan) -> Scan:
    return Scan(*crop(scan.image, scan.mask), pixel_size=scan.pixel_size)


def ragged(scan: Scan) -> Scan:
    coin = np.random.default_rng(0).random(scan.mask.shape) < 0.5
    return replace(scan, mask=np.where(coin, dilate(scan.mask, 1), erode(scan.mask, 1)))


def smoothed(scan: Scan) -> Scan:
    return replace(scan, mask=ndimage.gaussian_filter(scan.mask, 3, output=np.float32) > 0.5)


def noisy(scan: Scan) -> Scan:
    return replace(scan, image=np.random.default_rng(0).normal(scan.image, 0.03))


CHANGES: dict[str, Callable[[Scan], Scan]] = {
    "none": lambda scan: scan,
    "rescaled by 0.5": partial(rescaled, zoom=0.5),
    "rescaled by 2": partial(rescaled, zoom=2),
    "gamma 1.5, gain 0.7": partial(regraded, gamma=1.5, gain=0.7),
    "gamma 0.7, gain 1.3": partial(regraded, gamma=0.7, gain=1.3),
    "outline a pixel wider": lambda scan: replace(scan, mask=dilate(scan.mask, 1)),
    "outline a pixel narrower": lambda scan: replace(scan, mask=erode(scan.mask, 1)),
    "outline ragged by a pixel": ragged,
    "outline smoothed over 3 pixels": smoothed,
    "cropped to the box": cropped,
    "cropped, and no pixel size": lambda scan: replace(cropped(scan), pixel_size=None),
    "blurred over 1.5 pixels": lambda s: replace(s, image=ndimage.gaussian_filter(s.image, 1.5)),
    "noise of 0.03": noisy,
}


class TestedOnChanged(ClassifierMixin, BaseEstimator):
    """`best`, which learns from the left half of the columns and is tested on the right half."""

    def fit(self, X: Floats, y: Integers) -> Self:
        self.model_ = make_pipeline(Scaler(), Blend(signs="positive")).fit(np.hsplit(X, 2)[0], y)
        self.classes_ = self.model_.classes_
        return self

    def decision_function(self, X: Floats) -> Floats:
        return self.model_.decision_function(np.hsplit(X, 2)[1])

    def predict(self, X: Floats) -> Integers:
        return self.model_.predict(np.hsplit(X, 2)[1])


def measure(case: Case, change: Callable[[Scan], Scan]) -> dict[str, float]:
    """The features of the changed scan, once it is stored in 8 bits, and their CPU time."""
    scan = change(case.views[0].load())
    image = (np.round(scan.image.clip(0, 1) * 255) / 255).astype(np.float32)
    start = process_time()
    features = birads(image, scan.mask, scan.pixel_size)
    return features | {"ms": 1000 * (process_time() - start)}


def agreement(before: pd.Series, after: pd.Series) -> float:
    """ICC(A,1), in which a shift of all values counts as disagreement. NaN if mostly missing."""
    pairs = pd.DataFrame({"before": before, "after": after}).dropna()
    if len(pairs) < len(before) / 2:
        return np.nan
    ratings = pairs.reset_index().melt("index")
    with np.errstate(divide="ignore", invalid="ignore"):  # its F tests, when agreement is perfect
        kinds = pingouin.intraclass_corr(ratings, "index", "variable", "value")
    return kinds.set_index("Type").ICC["ICC(A,1)"]


def main(data: Path) -> None:
    cases = sorted(breast_usg(data / "breast_usg").cases, key=lambda case: case.id)
    y, patients = [case.label for case in cases], [case.patient for case in cases]
    measure(cases[0], CHANGES["none"])  # compiles
    before = None
    for name, change in CHANGES.items():
        after = pd.DataFrame(mapped(partial(measure, change=change), cases))
        times = after.pop("ms")
        before = after if before is None else before
        both = np.hstack([before, after])
        result = bench.evaluate(
            TestedOnChanged(), both, y, groups=patients, protocol=bench.KFold(), impute=False
        )
        icc = before.apply(lambda column, after=after: agreement(column, after[column.name]))
        unsteady = ", ".join(f"{feature} {value:.2f}" for feature, value in icc[icc < 0.9].items())
        print(
            f"{name:31} AUC {result.auc:.3f}  {times.mean():4.1f} ms (at most {times.max():3.0f})  "
            f"ICC >= 0.9 in {(icc >= 0.9).sum()} of {icc.count()}  {unsteady}",
            flush=True,
        )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
