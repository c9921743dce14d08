"""A row of the table, and the check that both sides computed the same thing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

HEADER = "| Name | Peer | bench | Peer's time | Ratio | Goal | Check |\n" + "|---" * 7 + "|"


class Unavailable(Exception):
    """This machine lacks a peer or a cohort."""


class Failed(Exception):
    """A side crashed, or the two disagree, so their times mean nothing."""


@dataclass(frozen=True)
class Times:
    """CPU seconds for the same work."""

    ours: float
    theirs: float
    check: str


@dataclass(frozen=True)
class Row:
    name: str
    peer: str
    goal: int | None
    race: Callable[[], Times]

    def measured(self, times: Times) -> str:
        ratio = times.theirs / times.ours
        goal = (
            f"{self.goal:,}x, {'met' if ratio >= self.goal else '**missed**'}" if self.goal else ""
        )
        durations = _duration(times.ours), _duration(times.theirs)
        return self._line(*durations, f"{_rounded(ratio)}x", goal, times.check)

    def unmeasured(self, reason: str) -> str:
        return self._line("", "", "", f"{self.goal:,}x" if self.goal else "", reason)

    def _line(self, *cells: str) -> str:
        return f"| `{self.name}` | {self.peer} | {' | '.join(cells)} |"


def require(holds: bool | np.bool_, claim: str) -> str:
    """The claim, if it holds."""
    if not holds:
        raise Failed(f'the check "{claim}" does not hold')
    return claim


def agree(what: str, ours: ArrayLike, theirs: ArrayLike, tolerance: float) -> str:
    """Says that the values agree: absolutely up to 1, and relatively beyond."""
    ours, theirs = np.asarray(ours, float), np.asarray(theirs, float)
    require(ours.shape == theirs.shape and ours.size > 0, f"{what} have one shape")
    gaps = np.abs(ours - theirs) / np.maximum(np.abs(theirs), 1)
    return require(gaps.max() <= tolerance, f"{what} agree to {tolerance:.0e}".replace("e-0", "e-"))


def _duration(seconds: float) -> str:
    return f"{_rounded(seconds)} s" if seconds >= 1 else f"{_rounded(1000 * seconds)} ms"


def _rounded(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"
