"""The one clock, for bench and for the peers. It must import in every environment."""

import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np

Value = TypeVar("Value")

REPEATS, SECONDS = 3, 1.5
"""A call is repeated at least so often, and for at least so long."""


def once(call: Callable[[], Value]) -> tuple[float, Value]:
    """The CPU seconds of a call, and its value."""
    start = time.process_time()
    value = call()
    return time.process_time() - start, value


def best(call: Callable[[], Value]) -> tuple[float, Value]:
    """The least CPU seconds of repeated calls, after one that warms up, and that one's value."""
    # Freeing a large block makes glibc keep smaller ones. bench does so; the peers get the same.
    np.empty(30 << 20, np.uint8)
    value = call()
    times: list[float] = []
    while len(times) < REPEATS or sum(times) < SECONDS:
        times.append(once(call)[0])
    return min(times), value
