"""mRMR against PCA on BrEaST, scripted with PyRadiomics, mrmrs and scikit-learn.

Each inner fold ranks once and tries every size on that ranking. `GridSearchCV` over a `Pipeline`
would be shorter to write, and would rank again for each size.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import SimpleITK
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.preprocessing import StandardScaler
from sklearn.utils import resample

from benchmarks.peers.clock import once
from benchmarks.peers.theirs import Array, Outputs
from benchmarks.peers.theirs.discriminant import discriminant
from benchmarks.peers.theirs.radiomic import extractor
from benchmarks.peers.theirs.ranking import ranker

LARGEST = 50

Selector = Callable[[Array, Array, Array, int], Array]
"""Learns from some rows of X and y, and returns the best features of every row, best first."""


def compare(root: str, bootstraps: int) -> Outputs:
    X, y = _measure(Path(root))
    seconds, aucs = once(lambda: np.array([_replicate(X, y, seed) for seed in range(bootstraps)]))
    return {"cases": len(y), "resampling": seconds, "aucs": aucs.mean(axis=0)}


def _measure(root: Path) -> tuple[Array, Array]:
    sheet = pd.read_excel(next(root.rglob("*.xlsx")), engine="calamine")
    sheet = sheet[sheet.Classification != "normal"]
    files, extract = {path.name: path for path in root.rglob("*.png")}, extractor()
    features = []
    for case in sheet.itertuples():
        image = SimpleITK.ReadImage(files[case.Image_filename], SimpleITK.sitkUInt8)
        mask = SimpleITK.ReadImage(files[case.Mask_tumor_filename], SimpleITK.sitkUInt8) > 0
        for picture in (image, mask):
            picture.SetSpacing([10 * case.Pixel_size] * 2)
        features.append(list(extract(image, mask).values()))
    return np.array(features, float), (sheet.Classification == "malignant").to_numpy(int)


def _replicate(X: Array, y: Array, seed: int) -> list[float]:
    """Each selector's out-of-bag AUC."""
    train = resample(np.arange(len(y)), stratify=y, random_state=seed)
    test = np.setdiff1d(np.arange(len(y)), train)
    X = StandardScaler().fit(X[train]).transform(X)
    aucs = []
    for select in (_mrmr, _pca):
        features = select(X, y, train, _size(select, X, y, train))
        scores = _fitted(features, y, train).decision_function(features[test])
        aucs.append(roc_auc_score(y[test], scores))
    return aucs


def _size(select: Selector, X: Array, y: Array, rows: Array) -> int:
    """The size with the least Brier score on five folds, which keep a case's copies together."""
    errors = np.zeros(LARGEST)
    for inside, outside in StratifiedGroupKFold(5).split(rows, y[rows], groups=rows):
        train, test = rows[inside], rows[outside]
        ranked = select(X, y, train, LARGEST)
        for size in range(1, LARGEST + 1):
            risks = _fitted(ranked[:, :size], y, train).predict_proba(ranked[test, :size])[:, 1]
            errors[size - 1] += np.sum((risks - y[test]) ** 2)
    return int(errors.argmin()) + 1


def _fitted(X: Array, y: Array, rows: Array) -> LinearDiscriminantAnalysis:
    """Shrunk by bench's rule, which is quicker than scikit-learn's "auto"."""
    return discriminant(X.shape[1] / (X.shape[1] + len(set(rows)))).fit(X[rows], y[rows])


def _mrmr(X: Array, y: Array, rows: Array, size: int) -> Array:
    return X[:, ranker(X[rows], y[rows], size)()]


def _pca(X: Array, y: Array, rows: Array, size: int) -> Array:
    return PCA(size, svd_solver="covariance_eigh").fit(X[rows]).transform(X)
