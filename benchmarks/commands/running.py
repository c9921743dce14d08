"""Run `python -m bench` in a folder of its own, and measure it."""

import os
import resource
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

DATA = Path(os.environ.get("BENCH_TEST_DATA", "../shared")).absolute() / "data"


def start(folder: Path, arguments: str, **environment: str) -> subprocess.Popen[bytes]:
    folder.mkdir(exist_ok=True)
    with (folder / "log.txt").open("w") as log:
        return subprocess.Popen(
            [sys.executable, "-m", "bench", *arguments.split()],
            cwd=folder,
            env=os.environ | {"BENCH_CACHE": str(folder / "cache")} | environment,
            stdout=log,
            stderr=log,
        )


def finish(folder: Path, arguments: str) -> None:
    if start(folder, arguments).wait():
        raise RuntimeError((folder / "log.txt").read_text())


def measure(title: str, folder: Path, arguments: str, **environment: str) -> float:
    """Print wall time, CPU time and the peak memory of all its processes; return the first."""
    began, spent, peak = time.perf_counter(), _cpu(), 0
    process = start(folder, arguments, **environment)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [launcher := psutil.Process(process.pid), *launcher.children(recursive=True)]
            # Forked workers share pages, which the proportional size counts once.
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
    seconds = time.perf_counter() - began
    print(f"| {title} | {seconds:.1f} s | {_cpu() - spent:.0f} s | {peak / 1e9:.2f} GB |")
    if process.returncode:
        print((folder / "log.txt").read_text()[-1000:])
    return seconds


def aucs(folder: Path) -> pd.Series:
    return pd.read_csv(folder / "out/results.csv", index_col="pipeline")["auc"]


def write_table(path: Path, rows: int, columns: int, signal: float, seed: int = 0) -> None:
    """Normal noise, with the classes `signal` apart in the first five columns."""
    label = np.arange(rows) % 2
    X = np.random.default_rng(seed).normal(size=(rows, columns))
    X[:, :5] += signal * label[:, None]
    pd.DataFrame(X.round(5)).add_prefix("f").assign(label=label).to_csv(path, index=False)


def _cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
