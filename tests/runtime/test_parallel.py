import os
import signal

import pytest

from bench import parallel
from bench.errors import UsageError


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "cpu_count", lambda: 2)
    monkeypatch.delenv("BENCH_CORES", raising=False)


def die_on_three(number):
    if number == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return number


def die_once(marker):
    if marker.name == "3" and not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return marker.name


def nested_cores(_):
    return parallel.cores()


def test_only_the_item_that_kills_its_worker_fails():
    found = dict(parallel.each(die_on_three, range(20)))
    assert isinstance(found.pop(3), parallel.WorkerDied)
    assert found == {number: number for number in range(20) if number != 3}


def test_a_worker_that_is_killed_once_loses_nothing(tmp_path):
    names = list(map(str, range(20)))
    assert parallel.mapped(die_once, [tmp_path / name for name in names]) == names


def test_workers_start_no_workers():
    assert parallel.cores() == 2
    assert parallel.mapped(nested_cores, range(4)) == [1] * 4


def test_exceptions_pass_through():
    with pytest.raises(ValueError, match="invalid literal"):
        parallel.mapped(int, ["1", "x", "3"])


def test_the_scheduler_limits_the_cores(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert parallel.cores() == 1
    monkeypatch.setenv("BENCH_CORES", "all")
    with pytest.raises(UsageError, match="BENCH_CORES"):
        parallel.cores()
