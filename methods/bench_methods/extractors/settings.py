"""Checks of the extractors' settings, with errors that name them."""

from collections.abc import Collection, Iterable
from numbers import Integral


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{name} must be a whole number from {low} to {high}, not {value!r}")
    return int(value)


def whole_numbers(name: str, values: object, low: int, high: int) -> list[int]:
    """One whole number or a list of them, as a list without repeats."""
    listed = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    numbers = [whole_number(name, value, low, high) for value in listed]
    if not numbers:
        raise ValueError(f"{name} must hold at least one number")
    return list(dict.fromkeys(numbers))


def one_of(name: str, value: object, options: Collection[object]) -> None:
    if value not in list(options):
        raise ValueError(f"{name} must be one of {', '.join(map(str, options))}, not {value!r}")
