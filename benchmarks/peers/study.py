"""The row for a whole study, from image files to a verdict."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.peers.environments import LEGACY, run
from benchmarks.peers.rows import Row, Times, require
from benchmarks.peers.workloads import breast_usg_folder

BOOTSTRAPS, SAMPLED = 200, 20


def verdict() -> Times:
    root = breast_usg_folder()
    peer = LEGACY.call("study.compare", root=str(root), bootstraps=SAMPLED)
    theirs = peer["process"] + peer["resampling"] * (BOOTSTRAPS / SAMPLED - 1)
    _command("protocol.repeats=5")  # compiles the kernels
    ours, results = _command("dataset=breast_usg", f"data='{root.parent}'")

    require((results.n_replicates == BOOTSTRAPS).all(), f"bench drew {BOOTSTRAPS} bootstraps")
    require((results.n_cases == peer["cases"]).all(), "both read the same number of lesions")
    aucs = results.set_index("selector").auc[["mrmr", "pca"]].to_numpy()
    claim = "AUCs {:.2f} and {:.2f}, the peer's {:.2f} and {:.2f}".format(*aucs, *peer["aucs"])
    require(abs(aucs - peer["aucs"]).max() < 0.1, f"{claim}, are within 0.1")
    return Times(ours, theirs, f"Different features; {claim}; peer extrapolated")


def _command(*overrides: str) -> tuple[float, pd.DataFrame]:
    """The CPU seconds and the results of a first run, with no cache and no MLflow store."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        seconds = run(
            [sys.executable, "-m", "bench", "-m", "selector=mrmr,pca", "out=out", *overrides],
            folder,
            BENCH_CACHE=str(folder / "cache"),
            MLFLOW_TRACKING_URI=f"sqlite:///{folder}/mlflow.db",
        )
        return seconds, pd.read_csv(folder / "out" / "results.csv")


ROWS = (Row("verdict", "PyRadiomics, mrmrs, scikit-learn", 20, verdict),)
