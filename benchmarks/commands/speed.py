"""How long commands take, and how that grows."""

from pathlib import Path

import numpy as np
from PIL import Image

from bench.config.catalogue import options as options_of
from bench_datasets.phantoms.mammograms import phantom_pairs
from benchmarks.commands.running import DATA, aucs, measure, write_table

MAIN = "-m selector=mrmr,pca"
BREAST = f"dataset=breast_usg data={DATA}"
THIRTY = "selector=pca,mrmr,ttest,ga,immune classifier=flda,svm,knn,ann,gmm,ladtree out=out"
SEARCH = (
    "-m hydra/sweeper=optuna hydra.sweeper.n_trials=40 selector=mrmr,pca classifier=svm "
    "classifier.C=tag(log,interval(0.01,100))"
)


def everyday(scratch: Path) -> None:
    measure("--help", scratch, "--help")
    measure("The default command, first time", scratch, MAIN, NUMBA_CACHE_DIR=str(scratch / "jit"))
    measure("Again", scratch, MAIN)
    measure("With a new seed", scratch, f"{MAIN} seed=1")
    scratch /= "breast"
    measure("BrEaST, 4 selectors, empty cache", scratch, f"selector=mrmr,pca,ttest,none {BREAST}")
    measure("A search of 40 trials on it", scratch, f"{SEARCH} {BREAST}")
    measure("check", scratch, f"check {BREAST}")
    measure("features", scratch, f"features {BREAST}")
    measure("fit", scratch, f"fit {BREAST} out=out")
    measure("predict", scratch, f"predict {BREAST} model=out/model")


def grid(scratch: Path) -> None:
    """The thirty pipelines on BrEaST, from an empty cache."""
    two = measure("Two cores", scratch / "two", f"{THIRTY} {BREAST}", BENCH_CORES="2")
    one = measure("One core", scratch / "one", f"{THIRTY} {BREAST}", BENCH_CORES="1")
    measure("submitit_local", scratch / "far", f"{THIRTY} {BREAST} hydra/launcher=submitit_local")
    same = all(aucs(scratch / "two").equals(aucs(scratch / other)) for other in ("one", "far"))
    print(f"Two cores are {one / two:.2f} times as fast as one. Identical results: {same}.")


def options(scratch: Path) -> None:
    """Each option in turn on BrEaST, the rest being the defaults, whose work is cached."""
    measure("The defaults", scratch, BREAST)
    measure("Nothing to compute", scratch, BREAST)
    for axis in ("filter", "segmenter", "extractor", "augment"):
        for name in options_of(axis).keys() - {"embedding", "none", "given", "combined"}:
            measure(f"features {axis}={name}", scratch, f"features {BREAST} {axis}={name}")
    for axis in ("selector", "classifier", "protocol"):
        for name in options_of(axis).keys() - {"external", "site", "mrmr", "flda", "bootstrap"}:
            measure(f"{axis}={name}", scratch, f"{BREAST} {axis}={name}")


def scale(scratch: Path) -> None:
    """The usual size, then ten times it, each from an empty cache."""
    for patients in (193, 1930):
        measure(
            f"{patients} patients' scans",
            scratch / f"scans{patients}",
            f"{MAIN} dataset.patients={patients}",
        )
    for rows, columns in ((600, 524), (6000, 524), (600, 5000)):
        write_table(path := scratch / f"{rows}x{columns}.csv", rows, columns, 0.8)
        measure(
            f"A table of {path.stem}",
            scratch / path.stem,
            f"{MAIN} dataset=table dataset.path={path}",
        )
    for sizes in (3, 30):
        sweep = f"selector.k=range(1,{sizes + 1}) classifier.shrinkage=0.1,0.2,0.3,0.4,0.5"
        measure(f"{10 * sizes} pipelines", scratch / f"grid{sizes}", f"{MAIN} dataset=wdbc {sweep}")
    for size in ((1265, 1581), (4000, 5000)):
        root = _mammograms(scratch / f"films{size[0]}", size)
        arguments = (
            f"{MAIN} dataset=folder dataset.root={root} segmenter=breast extractor=[ltp,texture]"
        )
        measure(f"20 mammograms of {size[0]} x {size[1]}", scratch / f"run{size[0]}", arguments)


def _mammograms(root: Path, size: tuple[int, int]) -> Path:
    rng = np.random.default_rng(0)
    for number, case in enumerate(phantom_pairs(patients=20).cases):
        film = np.asarray(Image.fromarray(case.views[0].load().image).resize(size))
        film = film + 0.01 * rng.standard_normal(film.shape, np.float32)
        (folder := root / ("benign", "malignant")[number % 2]).mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.uint16(65535 * film.clip(0, 1))).save(folder / f"{case.id}.tif")
    return root
