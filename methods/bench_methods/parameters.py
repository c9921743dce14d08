"""Checks of a method's settings, whose errors name the setting."""

from collections.abc import Collection, Iterable
from math import inf, isfinite
from numbers import Integral, Real


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")


def check_count(name: str, value: object, least: int = 1, *, auto: bool = False) -> None:
    if not (auto and value == "auto"):
        whole_number(name, value, least, inf, auto=auto)


def whole_number(name: str, value: object, low: int, high: float, *, auto: bool = False) -> int:
    """`auto` says whether the refusal should mention that word as an alternative."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise _refusal(name, value, f"a whole number {_span(low, high)}", auto)
    return int(value)


def whole_numbers(name: str, values: object, low: int, high: int) -> list[int]:
    """One whole number or a list of them, as a list without repeats."""
    listed = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    numbers = [whole_number(name, value, low, high) for value in listed]
    if not numbers:
        raise ValueError(f"{name} must hold at least one number")
    return list(dict.fromkeys(numbers))


def check_number(
    name: str, value: object, low: float = 0, high: float = inf, *, auto: bool = False
) -> None:
    if auto and value == "auto":
        return
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else inf
    if not (isfinite(number) and low <= number <= high):
        raise _refusal(name, value, f"a number {_span(low, high)}", auto)


def _span(low: float, high: float) -> str:
    return f"from {low:g} to {high:g}" if high < inf else f"of at least {low:g}"


def _refusal(name: str, value: object, wanted: str, auto: bool) -> ValueError:
    return ValueError(f"{name} must be {'auto or ' if auto else ''}{wanted}, not {value!r}")
