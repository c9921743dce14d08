"""The one module that talks to MLflow. Only the launching process uses it."""

import logging
import os
import re
import shlex
import sqlite3
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout
from sqlalchemy import URL, make_url

from bench.cache import cache_folder, digest
from bench.errors import UsageError, reason, without_passwords

if TYPE_CHECKING:
    from mlflow import MlflowClient

    from bench.publishing.records import Record

_SQLITE = "sqlite:///"
_DEFAULT_URI = f"{_SQLITE}mlflow.db"
_EXPERIMENT = "bench"
_WRITER = "bench.writer"


class TrackingFailed(UsageError):
    """The store cannot be reached or written."""


@dataclass(frozen=True)
class Tracker:
    client: "MlflowClient"
    experiment: str
    writer: str

    def start(self, name: str, parent: str | None = None) -> str:
        tags = {_WRITER: self.writer} | ({"mlflow.parentRunId": parent} if parent else {})
        return self.client.create_run(self.experiment, tags=tags, run_name=name).info.run_id

    def finish(self, run_id: str, record: "Record") -> str:
        from mlflow.entities import Dataset, DatasetInput, Metric, Param, RunTag

        series = {name: [value] for name, value in record.metrics.items()} | dict(record.series)
        now = int(1000 * time.time())
        self.client.log_batch(
            run_id,
            metrics=[
                Metric(name, float(value), now, step)
                for name, values in series.items()
                for step, value in enumerate(values)
                if isfinite(value)
            ],
            params=[Param(_key(key), _text(value)) for key, value in record.params.items()],
            tags=[RunTag(_key(key), _text(value)) for key, value in record.tags.items()],
        )
        if cohort := record.cohort:
            dataset = Dataset(cohort.name, cohort.fingerprint, source_type="code", source="{}")
            self.client.log_inputs(run_id, [DatasetInput(dataset)])
        if record.folder:
            self.client.log_artifacts(run_id, str(record.folder), record.destination)
        self.client.set_terminated(run_id, "FAILED" if record.failed else "FINISHED")
        return run_id

    def log(self, record: "Record", parent: str | None = None) -> str:
        return self.finish(self.start(record.name, parent), record)

    def pipelines_of(self, run_id: str) -> list[str]:
        """The run itself or, for a parent, its children other than trials."""
        from mlflow.exceptions import MlflowException

        try:
            run = self.client.get_run(run_id)
        except MlflowException as error:
            if error.error_code not in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
                raise
            raise UsageError(f"{_shown_uri()} holds no run '{run_id}'.") from None
        children = self.client.search_runs(
            [run.info.experiment_id],
            f"tags.mlflow.parentRunId = '{run.info.run_id}'",
            max_results=50_000,
            order_by=["attributes.start_time"],
        )
        return [c.info.run_id for c in children if "trial" not in c.data.tags] or [run_id]

    def download(self, run_id: str, folder: Path) -> Path:
        folder.mkdir(parents=True)
        return Path(self.client.download_artifacts(run_id, "", str(folder)))

    def directions(self) -> str:
        """How to open the runs in a browser."""
        uri, page = (
            _shown_uri(),
            f"/#/experiments/{self.experiment}/runs?workflowType=machine_learning",
        )
        if uri.startswith("http"):
            return f"MLflow: {uri.rstrip('/')}{page}"
        store = "" if uri == _DEFAULT_URI else f" --backend-store-uri {shlex.quote(uri)}"
        return f"MLflow: run `mlflow ui{store}`, then open http://127.0.0.1:5000{page}"

    def discard(self, writer: str) -> None:
        """Close and delete what an interrupted command had logged, as its repeat logs it all."""
        written = f"tags.`{_WRITER}` = '{writer}'"
        runs = self.client.search_runs([self.experiment], written, max_results=50_000)
        if any(run.info.status == "RUNNING" for run in runs):
            # The running ones last, so that this too can be interrupted.
            for run in sorted(
                runs,
                key=lambda r: (r.info.status == "RUNNING", "mlflow.parentRunId" not in r.data.tags),
            ):
                if run.info.status == "RUNNING":
                    self.client.set_terminated(run.info.run_id, "KILLED")
                self.client.delete_run(run.info.run_id)


@contextmanager
def tracking() -> Iterator[Tracker]:
    """Raises `TrackingFailed` for whatever goes wrong inside but a `UsageError`.

    A writer holds a locked note for as long as it lives, so a note that nobody holds marks runs
    that a killed command left unfinished.
    """
    notes = cache_folder() / "writers" / digest(_absolute_uri())
    notes.mkdir(parents=True, exist_ok=True)
    writer = uuid.uuid4().hex
    try:
        with FileLock(notes / f"{writer}.lock"):
            tracker = _connect(writer)
            for note in notes.glob("*.note"):
                with suppress(Timeout), FileLock(note.with_suffix(".lock"), timeout=0):
                    tracker.discard(note.stem)
                    note.unlink(missing_ok=True)
            (note := notes / f"{writer}.note").touch()
            try:
                yield tracker
            except BaseException:
                with suppress(Exception):
                    tracker.discard(writer)
                raise
            note.unlink()
    except UsageError:
        raise
    except Exception as error:
        raise TrackingFailed(
            f"MLflow at {_shown_uri()} failed ({_scrubbed(reason(error))[:300]})."
        ) from None


def _connect(writer: str) -> Tracker:
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    os.environ["MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT"] = "true"  # It would show a password.
    os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR", "1")
    from mlflow import MlflowClient

    for library in ("mlflow", "alembic", "urllib3"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    file = _sqlite_file()
    # Processes that create one SQLite store at the same time crash.
    with FileLock(f"{file or cache_folder() / 'writers'}.lock"):
        if file:
            _create_whole(file)
        client = MlflowClient(_absolute_uri())
        name = os.environ.get("MLFLOW_EXPERIMENT_NAME") or _EXPERIMENT
        if (experiment := client.get_experiment_by_name(name)) is None:
            # Given a plain path, MLflow would read a folder's "%20" as a space.
            artifacts = Path("mlruns").absolute().as_uri() if file else None
            return Tracker(client, client.create_experiment(name, artifacts), writer)
        if experiment.lifecycle_stage == "deleted":
            client.restore_experiment(experiment.experiment_id)
    return Tracker(client, experiment.experiment_id, writer)


def _create_whole(file: Path) -> None:
    """MLflow builds a store in many steps, and can never open one that was cut short."""
    from mlflow import MlflowClient

    with closing(sqlite3.connect(file, timeout=60)) as store:
        if store.execute("select count(*) from sqlite_master").fetchone() != (0,):
            return
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            path = str(Path(scratch, "draft.db"))
            MlflowClient(URL.create("sqlite", database=path).render_as_string())
            with closing(sqlite3.connect(path)) as draft:
                draft.backup(store)  # One transaction.


def _uri() -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or _DEFAULT_URI


def _absolute_uri() -> str:
    file = _sqlite_file()
    return make_url(_uri()).set(database=str(file)).render_as_string() if file else _uri()


def _sqlite_file() -> Path | None:
    name = make_url(_uri()).database if _uri().startswith(_SQLITE) else None
    return Path(name).absolute() if name else None


def _shown_uri() -> str:
    return without_passwords(_uri())


def _scrubbed(text: str) -> str:
    """Libraries quote an address, or a part of it, in their errors."""
    for password in re.findall(r"://[^:/]*:(.+)@", _uri()):
        text = text.replace(password, "***")
    return without_passwords(text)


def _key(key: str) -> str:
    """MLflow refuses other characters."""
    return re.sub(r"[^\w\-. /]", "_", key)[:250]


def _text(value: object) -> str:
    return without_passwords(str(value))[:5000]
