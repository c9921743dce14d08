"""Rebuild the tables of docs/leaderboard.md, through the command line.

    python benchmarks/leaderboard.py DATA [lesions] [elsewhere] [tables]

DATA holds breast_usg/, busi/ and tables/*.csv.gz. The networks need the embedding extra.
"""

import csv
import os
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np
import pandas as pd
import PIL.Image
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

from bench_datasets.breast_usg import breast_usg
from bench_datasets.cohort import Case

BEST = "+experiment=best"
RIDGE = "selector=none classifier=logistic"
THESIS = "selector=mrmr classifier=flda"
PIPELINES = [
    BEST,
    f"{BEST} classifier=signed",
    f"{BEST} augment=perturb",
    f"extractor=birads {RIDGE}",
    f"extractor=morphology {RIDGE}",
    f"extractor=combined {THESIS}",
    f"extractor=morphology {THESIS}",
    f"extractor=texture {THESIS}",
]
if find_spec("transformers"):
    PIPELINES += [
        f"extractor=embedding {RIDGE}",
        f"extractor=embedding extractor.embedding.model=microsoft/resnet-50 {RIDGE}",
    ]


def set_aside(cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    """The two thirds of BrEaST's patients that `best` was designed on, and the other third."""
    ordered = sorted(cases, key=lambda case: case.id)
    labels = [case.label for case in ordered]
    design, unseen = train_test_split(ordered, test_size=1 / 3, stratify=labels, random_state=0)
    return design, unseen


def lesions(data: Path, scratch: Path) -> None:
    """All pipelines on the same 5 x 5 folds of BrEaST, and which of them could be the best."""
    cohort = ("dataset=breast_usg", f"data='{data}'", "protocol=kfold")
    runs = [results(scratch, *cohort, *pipeline.split()).run_id[0] for pipeline in PIPELINES]
    compared = results(scratch, "compare", *runs).set_index("run_id").loc[runs]
    compared.index = pd.Index(PIPELINES, name="BrEaST")
    compared = compared.sort_values("auc", ascending=False)
    show(compared[["n_features", "could_be_best"]].assign(auc=intervals(compared)))
    cases = breast_usg(data / "breast_usg").cases
    _, categories = np.unique([case.metadata["birads"] for case in cases], return_inverse=True)
    radiologists = roc_auc_score([case.label for case in cases], categories)
    print(f"The radiologists' BI-RADS category: {radiologists:.3f}", end="\n\n")


def elsewhere(data: Path, scratch: Path) -> None:
    """On patients that played no part in the design: BrEaST's last third, and BUSI."""
    cases = breast_usg(data / "breast_usg").cases
    design, unseen = (manifest(part, scratch) for part in set_aside(cases))
    on_design = ("dataset=manifest", f"dataset.path='{design}'")
    on_all = ("dataset=breast_usg", f"data='{data}'")
    trials = {
        "design part, 5 x 5-fold": (*on_design, "protocol=kfold"),
        "set-aside third": (
            *on_design,
            *("protocol=external", "dataset@test=manifest", f"test.path='{unseen}'"),
        ),
        "BUSI": (*on_all, "protocol=external", "dataset@test=busi"),
    }
    table = {
        name: {
            pipeline: intervals(results(scratch, *trial, *pipeline.split()))[0]
            for pipeline in (BEST, f"extractor=combined {THESIS}")
        }
        for name, trial in trials.items()
    }
    show(pd.DataFrame(table))


def tables(data: Path, scratch: Path) -> None:
    """A star marks a pipeline that could be the best on that table."""
    grid = ("selector=none,mrmr,lasso", "classifier=flda,logistic,svm,blend", "protocol=kfold")
    columns = {}
    for path in sorted((data / "tables").glob("*.csv.gz")):
        table = ("dataset=table", f"dataset.path='{path}'", "dataset.label=Target")
        rows = results(scratch, "-m", *table, *grid).set_index(["selector", "classifier"])
        name = f"{path.name.split('.')[0]} {rows.n_cases.max()} x {rows.n_features.max()}"
        columns[name] = rows.auc.map("{:.3f}".format) + np.where(rows.could_be_best, "*", " ")
    show(pd.DataFrame(columns))


def results(scratch: Path, *arguments: str) -> pd.DataFrame:
    """Run bench, with an MLflow store in `scratch`."""
    out = mkdtemp(dir=scratch)
    environment = os.environ | {"MLFLOW_TRACKING_URI": f"sqlite:///{scratch}/mlflow.db"}
    command = [sys.executable, "-m", "bench", *arguments, f"out='{out}'"]
    done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)}\n{done.stdout}{done.stderr}")
    return pd.read_csv(Path(out, "results.csv"), dtype={"run_id": str})


def manifest(cases: Sequence[Case], scratch: Path) -> Path:
    """Write some of BrEaST's cases as a cohort of their own."""
    path = Path(mkdtemp(dir=scratch), "cases.csv")
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "patient", "label", "pixel_size", "image", "mask"])
        for case in cases:
            scan = case.views[0].load()
            files = {f"{case.id}.png": scan.image, f"{case.id}_mask.png": scan.mask}
            for name, values in files.items():
                levels = np.round(np.multiply(values, 255)).astype(np.uint8)
                PIL.Image.fromarray(levels).save(path.with_name(name), compress_level=1)
            rows.writerow([case.id, case.patient, case.label, scan.pixel_size, *files])
    return path


def intervals(rows: pd.DataFrame) -> list[str]:
    return [f"{row.auc:.3f} ({row.auc_low:.3f}-{row.auc_high:.3f})" for row in rows.itertuples()]


def show(table: pd.DataFrame) -> None:
    print(table.to_string(), end="\n\n", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (lesions, elsewhere, tables)}
    if len(sys.argv) < 2 or set(sys.argv[2:]) - set(parts):
        sys.exit(__doc__)
    with TemporaryDirectory() as folder:
        for chosen in sys.argv[2:] or parts:
            parts[chosen](Path(sys.argv[1]).resolve(), Path(folder))
