"""Do results survive being killed, and does a search flatter?"""

import json
import shutil
import sqlite3
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.commands.running import aucs, finish, start, write_table


def kills(scratch: Path) -> None:
    """Kill a grid at 20 random moments, each from an empty cache, and repeat it."""
    grid = "selector=mrmr,ttest classifier=flda,knn dataset.patients=60 protocol.repeats=60 out=out"
    began = time.perf_counter()
    finish(scratch / "calm", grid)
    duration, sound = time.perf_counter() - began, 0
    for moment in np.random.default_rng(0).uniform(0.1, 0.95, 20) * duration:
        process = start(folder := scratch / "killed", grid)
        time.sleep(moment)
        process.kill()
        killed = process.wait() != 0
        finish(folder, grid)
        with closing(sqlite3.connect(folder / "mlflow.db")) as store:
            runs = Counter(status for (status,) in store.execute("select status from runs"))
        same = aucs(folder).equals(aucs(scratch / "calm"))
        sound += same and not runs["RUNNING"]
        print(f"At {moment:.1f} s: killed {killed}, same results {same}, {dict(runs)}")
        shutil.rmtree(folder)
    print(f"{sound} of 20 ended with the undisturbed results and no run left running.")


def optimism(scratch: Path, cohorts: int = 12) -> None:
    """Searches and nested tuning on pure noise: 200 patients, 30 columns."""
    pipeline = "dataset=table dataset.path=noise.csv selector=ttest classifier=svm out=out"
    pipeline += " protocol=kfold protocol.repeats=1"
    found = []
    for seed in range(cohorts):
        write_table(scratch / "noise.csv", 200, 30, 0, seed)
        finish(scratch, f"{pipeline} hydra/sweeper=optuna hydra.sweeper.n_trials=20")
        search = json.loads((scratch / "out/search.json").read_text())
        finish(scratch, f"{pipeline} tuning=optuna")
        found.append((search["search_auc"], search["honest_auc"], aucs(scratch).item()))
    for name, own in zip(("search_auc", "honest_auc", "nested"), np.transpose(found), strict=True):
        print(f"{name}: {own.mean():.3f} ± {own.std(ddof=1) / np.sqrt(cohorts):.3f}")
