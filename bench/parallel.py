"""Work spread over the cores that this process may use, one thread each."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from multiprocessing.connection import wait as wait_for_any
from typing import Any, TypeVar

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from bench.errors import UsageError

Item = TypeVar("Item")
Value = TypeVar("Value")

# A forked worker inherits the imports and the data; a spawned one spends seconds on them.
_CONTEXT = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
_work: tuple[Callable[[Any], Any], Sequence[Any]]


class WorkerDied(RuntimeError):
    """An item ended its process twice, as a crash or a lack of memory does."""


def cores() -> int:
    """What affinity, a container's quota, SLURM and `BENCH_CORES` allow."""
    if multiprocessing.current_process().name == "bench worker":
        return 1
    limits = [cpu_count()]
    for name in ("BENCH_CORES", "SLURM_CPUS_PER_TASK"):
        if value := os.environ.get(name):
            if not value.isdigit() or int(value) < 1:
                raise UsageError(f"{name} must be a positive whole number, not '{value}'.")
            limits.append(int(value))
    return min(limits)


def each(
    function: Callable[[Item], Value], items: Sequence[Item]
) -> Iterator[tuple[int, Value | WorkerDied]]:
    """Yield `(i, function(items[i]))` as each is ready. Exceptions pass through.

    When a worker dies, the items that were under way are tried again, each alone, so that only
    the one to blame yields `WorkerDied`.
    """
    if not items:
        return
    with threadpool_limits(1):
        if (workers := min(cores(), len(items))) == 1:
            yield from enumerate(map(function, items))
            return
        waiting = deque(range(len(items)))
        while waiting:
            suspects = yield from _until_broken(function, items, waiting, workers)
            for index in suspects:
                if (yield from _until_broken(function, items, deque([index]), 1)):
                    yield index, WorkerDied("its process crashed, or was killed for lack of memory")


def mapped(function: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
    """`[function(item) for item in items]`, on all cores."""
    values = {}
    for index, value in each(function, items):
        if isinstance(value, WorkerDied):
            raise value
        values[index] = value
    return [values[index] for index in range(len(items))]


def _until_broken(
    function: Callable[[Item], Value], items: Sequence[Item], waiting: deque[int], workers: int
) -> Generator[tuple[int, Value], None, list[int]]:
    """Work through `waiting`. Returns the items that were under way if a worker died."""
    running: dict[Future[Value], int] = {}
    stop, signal_stop = _CONTEXT.Pipe(duplex=False)
    with ProcessPoolExecutor(workers, _CONTEXT, _enlist, (function, items, stop)) as pool:
        try:
            while waiting or running:
                while waiting and len(running) < 4 * workers:
                    future = pool.submit(_run, waiting[0])
                    running[future] = waiting.popleft()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    value = future.result()
                    yield running.pop(future), value
        except BrokenProcessPool:
            pass
        finally:
            if running:
                signal_stop.send_bytes(b"stop")
    return sorted(running.values())


def _enlist(function: Callable[[Any], Any], items: Sequence[Any], stop: Connection) -> None:
    global _work
    _work = function, items
    multiprocessing.current_process().name = "bench worker"
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if _CONTEXT.get_start_method() != "fork":
        threadpool_limits(1)
    threading.Thread(target=_leave_when_unwanted, args=(stop,), daemon=True).start()


def _leave_when_unwanted(stop: Connection) -> None:
    """Neither Ctrl-C nor a killed parent may leave workers behind."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait_for_any([parent.sentinel, stop])
    os._exit(1)


def _run(index: int) -> Any:
    function, items = _work
    return function(items[index])
