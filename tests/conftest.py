import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
for library in ("OMP", "OPENBLAS"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")

REPOSITORY = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def shared():
    """The folder of real cohorts and reference values."""
    folder = Path(os.environ.get("BENCH_TEST_DATA", REPOSITORY.parent / "shared")).resolve()
    if not (folder / "reference").is_dir():
        pytest.skip("no real cohorts or reference values: set BENCH_TEST_DATA")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _private_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        yield


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """One MLflow store for many tests, as making one takes seconds."""
    return f"sqlite:///{tmp_path_factory.mktemp('store')}/mlflow.db"


@pytest.fixture
def run(tmp_path, store, monkeypatch, capfd):
    """Like `command`, but in this process, which saves the imports, and logging to `store`."""
    from bench.__main__ import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", store)

    def run(*arguments, status=0):
        returned = main(list(map(str, arguments)))
        printed = "".join(capfd.readouterr())
        assert returned == status, printed
        return printed

    return run


@pytest.fixture
def command(tmp_path):
    """Run `python -m bench` in `tmp_path` and check its exit status; returns all it printed."""

    def run(*arguments, status=0, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "bench", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {"COLUMNS": "200"} | {k: str(v) for k, v in environment.items()},
            capture_output=True,
            text=True,
            check=False,
        )
        printed = done.stdout + done.stderr
        assert done.returncode == status, printed
        assert "Traceback" not in printed, printed
        return printed

    return run


@pytest.fixture
def mlflow_server():
    """Start a real `mlflow server` on loopback over the store in a folder; returns its address."""
    servers = []

    def start(folder):
        folder.mkdir(exist_ok=True)
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        arguments = [
            "--port",
            str(port),
            "--workers",
            "1",
            "--backend-store-uri",
            "sqlite:///mlflow.db",
        ]
        server = subprocess.Popen(
            [sys.executable, "-m", "mlflow", "server", "--host", "127.0.0.1", *arguments],
            cwd=folder,
            env=os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"},
            start_new_session=True,
        )
        servers.append(server)
        for _ in range(1200):
            assert server.poll() is None
            with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/health", timeout=5):
                return f"http://127.0.0.1:{port}"
            time.sleep(0.1)
        pytest.fail("the MLflow server did not start")

    yield start
    for server in servers:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()
