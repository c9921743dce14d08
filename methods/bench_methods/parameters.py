"""Checks of an estimator's settings, whose errors name the setting."""

from collections.abc import Collection
from math import inf, isfinite
from numbers import Integral, Real


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")


def check_count(name: str, value: object, least: int = 1, *, auto: bool = False) -> None:
    if auto and value == "auto":
        return
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise _refusal(name, value, f"a whole number of at least {least}", auto)


def check_number(
    name: str, value: object, low: float = 0, high: float = inf, *, auto: bool = False
) -> None:
    if auto and value == "auto":
        return
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else inf
    if not (isfinite(number) and low <= number <= high):
        span = f"from {low:g} to {high:g}" if high < inf else f"of at least {low:g}"
        raise _refusal(name, value, f"a number {span}", auto)


def _refusal(name: str, value: object, wanted: str, auto: bool) -> ValueError:
    return ValueError(f"{name} must be {'auto or ' if auto else ''}{wanted}, not {value!r}")
