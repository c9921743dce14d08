import errno
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from mlflow import MlflowClient
from PIL import Image

from bench.publishing.tracking import Tracker
from bench_methods.scaling import Scaler

GRID = "selector=mrmr,pca", "classifier=flda,knn"
OWN_CLASSIFIER = """
import os, signal
from sklearn.naive_bayes import GaussianNB
from own_sign import SIGN

class Own(GaussianNB):
    def decision_function(self, X):
        if os.path.exists("kill") and os.getpid() != int(os.environ["LAUNCHER"]):
            os.remove("kill")
            os.kill(os.getpid(), signal.SIGKILL)
        return SIGN * self.predict_proba(X)[:, 1]
"""
CRASHING = """
import os
from sklearn.naive_bayes import GaussianNB

class Crash(GaussianNB):
    def fit(self, X, y):
        os._exit(1)
"""
KILLED_AFTER_TABLE = """
import os, signal, sys
from sqlalchemy import Engine, event
from bench.__main__ import main

@event.listens_for(Engine, "after_cursor_execute")
def kill(connection, cursor, statement, *_):
    if f"CREATE TABLE {sys.argv[1]} " in statement:
        os.kill(os.getpid(), signal.SIGKILL)

main(sys.argv[2:])
"""


@pytest.fixture
def own_classifier(tmp_path):
    (tmp_path / "own_method.py").write_text(OWN_CLASSIFIER)
    (tmp_path / "own_sign.py").write_text("SIGN = 1\n")
    (tmp_path / "mine/classifier").mkdir(parents=True)
    (tmp_path / "mine/classifier/own.yaml").write_text("_target_: own_method.Own\n")
    return "--config-dir", "mine", "classifier=own"


def test_only_what_is_missing_is_computed(run, results, on_table, fits):
    run(*on_table, *GRID)
    first, made = results()["auc"], Counter(fits)
    assert made["MRMR"] == made["PCA"] == made["FLDA"] / 2 == made["KNN"] / 2
    fits.clear()
    run(*on_table, *GRID)
    assert not fits
    run(*on_table, *GRID, "classifier=flda,knn,svm")
    assert set(fits) == {Scaler.__name__, "SVC"}
    assert results()["auc"][first.index].equals(first)


def test_truncated_entries_are_computed_again(run, results, fits, write_folder):
    write_folder()
    arguments = "dataset=folder", "dataset.root=scans", "protocol.repeats=10", "out=out"
    run(*arguments)
    first = results()["auc"]
    for entry in Path("cache").rglob("*.npz"):
        entry.write_bytes(entry.read_bytes()[:-30])
    run(*arguments)
    assert results()["auc"].equals(first)


def test_a_changed_pixel_or_setting_is_noticed(run, write_folder):
    def features(*more):
        run("features", "dataset=folder", "dataset.root=scans", "extractor=basic", "out=out", *more)
        return Path("out/features.csv").read_text()

    path = next(write_folder().glob("benign/*[0-9].png"))
    before, stamp = features(), path.stat()
    assert features("extractor.basic.levels=8") != before
    pixels = np.array(Image.open(path))
    pixels[tuple(np.argwhere(Image.open(path.with_name(f"{path.stem}_mask.png")))[0])] ^= 64
    Image.fromarray(pixels).save(path)
    os.utime(path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert features() != before


def test_a_change_to_a_users_code_is_noticed(
    command, results, on_table, own_classifier, store, tmp_path
):
    command(*on_table, *own_classifier, MLFLOW_TRACKING_URI=store)
    before = results()["auc"].item()
    (tmp_path / "own_sign.py").write_text("SIGN = -1\n")
    command(*on_table, *own_classifier, MLFLOW_TRACKING_URI=store)
    assert results()["auc"].item() == pytest.approx(1 - before)


def test_cores_and_killed_workers_change_nothing(
    run, results, on_table, own_classifier, monkeypatch
):
    monkeypatch.setattr("bench.parallel.cpu_count", lambda: 2)
    monkeypatch.setenv("LAUNCHER", str(os.getpid()))
    Path("kill").touch()
    for cores in ("2", "1"):
        monkeypatch.setenv("BENCH_CORES", cores)
        monkeypatch.setenv("BENCH_CACHE", f"cache{cores}")
        run(*on_table, *own_classifier, "selector=mrmr,pca", f"out={cores}")
    assert not Path("kill").exists()
    assert results("1")["auc"].equals(results("2")["auc"])


def test_an_extractor_that_writes_to_its_input_spoils_no_other(run, fits, tmp_path):
    (tmp_path / "wiping.py").write_text("def wipe(image):\n    image[:] = 0\n    return {'a': 1}\n")
    (tmp_path / "extractor").mkdir()
    (tmp_path / "extractor/wipe.yaml").write_text("wipe:\n  _target_: wiping.wipe\n")
    run("features", "--config-dir", ".", "extractor=[wipe,basic]", "dataset.patients=5", "out=out")
    assert (pd.read_csv("out/features.csv").iloc[:, 5:].nunique() > 1).all()


def test_a_failure_is_tried_again(run, on_table, fits, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(
            "bench_methods.selectors.MRMR.fit", lambda *_, **__: Path("absent").read_text()
        )
        assert "absent" in run(*on_table, status=1)
    run(*on_table)


def test_a_crashing_classifier_fails_alone(run, results, on_table, tmp_path, monkeypatch):
    (tmp_path / "crashing.py").write_text(CRASHING)
    (tmp_path / "classifier").mkdir()
    (tmp_path / "classifier/crash.yaml").write_text("_target_: crashing.Crash\n")
    monkeypatch.setattr("bench.parallel.cpu_count", lambda: 2)
    monkeypatch.setenv("BENCH_CORES", "2")
    run(*on_table, "--config-dir", ".", "classifier=flda,crash", status=1)
    assert results()["status"].to_dict() == {"mrmr+flda": "ok", "mrmr+crash": "failed"}


def test_a_full_disk_loses_nothing(run, results, on_table, fits, monkeypatch):
    from bench.computing import save_result

    def one_then_full(result, path):
        if list(Path("cache/results").rglob("*.npz")):
            raise OSError(errno.ENOSPC, "No space left on device")
        save_result(result, path)

    with monkeypatch.context() as patch:
        patch.setattr("bench.computing.save_result", one_then_full)
        assert "No space left" in run(*on_table, "selector=mrmr,pca", status=1)
    fits.clear()
    run(*on_table, "selector=mrmr,pca")
    assert set(fits) == {"FLDA"}
    assert len(results()) == 2


def test_ctrl_c_leaves_no_run_running(run, on_table, store, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Tracker, "finish", interrupt)
    assert "repeat the command" in run(*on_table, status=130)
    assert not MlflowClient(store).search_runs(["1"], "status = 'RUNNING'", run_view_type=3)


def statuses(tmp_path):
    try:
        with sqlite3.connect(f"file:{tmp_path}/mlflow.db?mode=ro", uri=True) as store:
            return Counter(store.execute("select status, lifecycle_stage from runs"))
    except sqlite3.OperationalError:
        return Counter()


def test_a_command_killed_while_logging_is_tidied_up(command, on_table, tmp_path):
    arguments = *on_table, *GRID
    doomed = subprocess.Popen([sys.executable, "-m", "bench", *arguments], cwd=tmp_path)
    while statuses(tmp_path).total() < 2 and doomed.poll() is None:
        time.sleep(0.005)
    doomed.send_signal(signal.SIGKILL)
    doomed.wait()
    assert statuses(tmp_path)["RUNNING", "active"]
    command(*arguments)
    left = statuses(tmp_path)
    assert {key: n for key, n in left.items() if key[1] == "active"} == {("FINISHED", "active"): 5}
    assert not left["RUNNING", "deleted"]


@pytest.mark.parametrize("table", ["webhooks", "trial_values"], ids=["mlflow", "optuna"])
def test_a_command_killed_while_making_its_stores_can_be_repeated(
    command, on_table, tmp_path, table
):
    search = *on_table, "hydra/sweeper=optuna", "hydra.sweeper.n_trials=2"
    doomed = subprocess.run(
        [sys.executable, "-c", KILLED_AFTER_TABLE, table, *search], cwd=tmp_path
    )
    assert doomed.returncode == -signal.SIGKILL
    command(*search)
    assert statuses(tmp_path) == {("FINISHED", "active"): 4}


def test_the_store_stays_in_a_folder_whose_name_looks_like_an_address(run, tmp_path, monkeypatch):
    (folder := tmp_path / "why? 50%20é #2").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    run("dataset=wdbc", "protocol.repeats=5", "out=out")
    run("compare", pd.read_csv("out/results.csv")["run_id"].item())
    assert list(tmp_path.iterdir()) == [folder]


def test_four_commands_at_once(command, on_table, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: command(*on_table[:-1], BENCH_CACHE=tmp_path / "cache"), range(4)))
    assert statuses(tmp_path) == {("FINISHED", "active"): 8}
    assert len(list(tmp_path.glob("outputs/*/results.csv"))) == 4


def test_a_server_that_is_down_and_then_up(
    run, results, on_table, fits, tmp_path, monkeypatch, mlflow_server
):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://someone:s3cr3t@{address}")
        printed = run(*on_table, status=1)
    assert "results are kept" in printed
    kept = results()["auc"].item()

    fits.clear()
    server = mlflow_server(tmp_path / "server")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server.replace("://", "://someone:s3cr3t@"))
    printed += run(*on_table)
    assert not fits
    assert f"{server}/#/experiments/" in printed
    run_id = results()["run_id"].item()
    assert MlflowClient(server).get_run(run_id).data.metrics["auc"] == pytest.approx(kept)
    printed += run("compare", run_id)
    assert "s3cr3t" not in printed
    assert not [
        path for path in tmp_path.rglob("*") if path.is_file() and b"s3cr3t" in path.read_bytes()
    ]


def test_submitit_gives_the_same_results(run, results, on_table, fits, monkeypatch):
    run(*on_table, *GRID)
    monkeypatch.setenv("BENCH_CACHE", "shared cache")
    fits.clear()
    run(*on_table, *GRID, "hydra/launcher=submitit_local", "out=cluster")
    assert not fits
    assert results("cluster")["auc"].equals(results()["auc"])
